import { idFrom, listAllPlans, ListWorkspaceProjects, OPEN_PLAN_STATUSES, PlanEvent, type PlanView } from '#contracts';
import { onEvery, reactor, type Context, type Recorded } from '#eventing';
import type { Text } from '../cards/blocks.js';
import { approvedByPolicy, failedStartNews, notRevisedNews } from '../cards/plan-notices.js';
import { revisedNews, settledNews, stoppedNews } from '../cards/plan-notices.js';
import { Outbox } from '../outbox/outbox.js';
import { showAmendment, showCheckpoint, showWaitingCheckpoints, type ShownPlan } from './follow-ups.js';
import { PlanCards } from './plan-cards.js';

type Named<Data> = { streamId: string; data: Data };

async function tell({ to }: ShownPlan, key: string, news: Text, { get }: Context): Promise<void> {
  await get(Outbox).postOnce(idFrom('plan-news', key), to, [news, { text: news.text }]);
}

/** An edit notifies nobody, so news gets a line of its own, unless the plan has moved on since. */
const announce = (
  { id, streamId }: Recorded,
  context: Context,
  newsOf: (plan: PlanView) => Text | false,
): Promise<void> =>
  context.get(PlanCards).show(streamId, async (shown) => {
    const news = newsOf(shown.plan);
    if (news) await tell(shown, id, news, context);
  });

const progress = ({ streamId }: Recorded, { get }: Context): Promise<void> => get(PlanCards).showProgress(streamId);

const phase = ({ streamId }: Recorded, context: Context): Promise<void> =>
  context.get(PlanCards).show(streamId, (shown) => showWaitingCheckpoints(shown, context));

const amendment = ({ streamId, data }: Named<{ amendmentId: string }>, context: Context): Promise<void> =>
  context.get(PlanCards).show(streamId, (shown) => showAmendment(shown, data.amendmentId, context));

const checkpoint = ({ streamId, data }: Named<{ stepId: string; attempt: number }>, context: Context): Promise<void> =>
  context.get(PlanCards).show(streamId, (shown) => showCheckpoint(shown, data, context));

/** Steps that fail to start for one reason share a line, until someone retries. */
const failedStart = (
  { streamId, data: { stepId, reason } }: Recorded<'plan.start-failed'>,
  context: Context,
): Promise<void> =>
  context.get(PlanCards).show(streamId, async (shown) => {
    const { plan } = shown;
    if (!plan.steps.some(({ id, status }) => id === stepId && status === 'start-failed')) return;
    const retries = plan.steps.flatMap(({ attempts }) => attempts).reduce((sum, one) => sum + (one.retries ?? 0), 0);
    await tell(shown, idFrom(plan.id, plan.version, retries, reason), failedStartNews(plan, stepId, reason), context);
  });

/** Who may decide on a plan changes when its requester leaves or comes back, though the plan may record nothing. */
async function membership({ streamId, data }: Named<{ personId: string }>, { send, get }: Context): Promise<void> {
  const projectIds = (await send(new ListWorkspaceProjects({ workspaceId: streamId }))).map(({ id }) => id);
  const plans = await listAllPlans(
    { projectIds, requester: data.personId, statuses: ['draft', 'stopped', 'failed'] },
    send,
  );
  for (const { id } of plans) await get(PlanCards).redraw(id);
}

/** Only a plan that was running records that its project went. */
async function deletion({ streamId }: Recorded, { send, get }: Context): Promise<void> {
  const plans = await listAllPlans({ projectIds: [streamId], statuses: OPEN_PLAN_STATUSES }, send);
  for (const { id } of plans) await get(PlanCards).show(id);
}

export const showPlans = reactor('show-plans-in-threads', {
  ...onEvery(PlanEvent, ({ streamId }, { get }: Context) => get(PlanCards).show(streamId)),
  'plan.step-started': progress,
  'plan.step-changed': progress,
  'plan.start-failed': failedStart,

  'plan.revised': (event, context) => announce(event, context, (plan) => plan.status === 'draft' && revisedNews(plan)),
  'plan.revision-ended': (event, context) =>
    announce(event, context, (plan) => plan.status === 'draft' && !plan.revising && notRevisedNews(plan)),
  'plan.settled': (event, context) =>
    announce(event, context, (plan) => plan.status === event.data.outcome && settledNews(plan)),

  'plan.approved': async (event, context) => {
    if (event.data.policy) await announce(event, context, (plan) => approvedByPolicy(plan, event.data));
    await phase(event, context);
  },
  'plan.stopped': async (event, context) => {
    const { by } = event.data;
    if (by) {
      await announce(
        event,
        context,
        (plan) => plan.status === 'stopped' && by !== plan.requester && stoppedNews(plan, by),
      );
    }
    await phase(event, context);
  },
  'plan.resumed': phase,
  'plan.returned': phase,
  'plan.discarded': phase,

  'plan.amendment-proposed': amendment,
  'plan.amendment-approved': amendment,
  'plan.amendment-declined': amendment,
  'plan.amendment-lapsed': amendment,

  'plan.checkpoint-reached': checkpoint,
  'plan.checkpoint-answered': checkpoint,
  'plan.attempt-superseded': checkpoint,

  'workspace.member-added': membership,
  'workspace.member-removed': membership,
  'project.deleted': deletion,
});
