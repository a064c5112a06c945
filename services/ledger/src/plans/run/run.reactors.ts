import { EndStep, isClosed, listAllPlans, ListWorkspaceProjects, type PlanStatus, type PlanSummary } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { releasePrompt } from '../../job/step-prompt.js';
import { loadTask } from '../../task/load-task.js';
import { wakeCoordinator } from '../../task/wake-coordinator.js';
import { loadPlan } from '../load-plan.js';
import { plan } from '../plan.js';
import { isFinished } from '../state.js';
import { align } from './align.js';
import { stopIfOrphaned } from './start-step.js';

const alignUnfinished = ({ streamId }: Recorded, context: Context): Promise<void> =>
  align(streamId, ({ attempt }) => !isFinished(attempt), context);

const alignOne = (
  {
    streamId,
    data,
  }: Recorded<'plan.step-started' | 'plan.start-retried' | 'plan.step-changed' | 'plan.attempt-superseded'>,
  context: Context,
): Promise<void> => align(streamId, ({ step }) => step.id === data.stepId, context);

async function alignTask({ streamId }: Recorded, context: Context): Promise<void> {
  const { step } = await loadTask(streamId, context);
  if (step && (await context.store.load(plan, step.planId)))
    await align(step.planId, ({ taskId }) => taskId === streamId, context);
}

/** One reactor, so one process, in which a plan's alignments take turns. */
export const runPlans = reactor('run-plans', {
  'plan.drafted': alignUnfinished,
  'plan.approved': alignUnfinished,
  'plan.stopped': alignUnfinished,
  'plan.resumed': alignUnfinished,
  'plan.returned': alignUnfinished,
  'plan.discarded': alignUnfinished,
  'plan.settled': alignUnfinished,
  'plan.amendment-proposed': alignUnfinished,
  'plan.amendment-approved': alignUnfinished,
  'plan.amendment-declined': alignUnfinished,
  'plan.amendment-lapsed': alignUnfinished,
  'plan.step-started': alignOne,
  'plan.start-retried': alignOne,
  'plan.step-changed': alignOne,
  'plan.attempt-superseded': alignOne,

  'task.status-changed': alignTask,
  'task.job-added': alignTask,

  'task.released': async ({ streamId, data: { note, turnId, question } }, context) => {
    const task = await loadTask(streamId, context);
    if (!turnId || !task.openSteps.includes(turnId)) return [];
    if (isClosed(task.status) || task.held) return [new EndStep(streamId, { turnId, outcome: { status: 'stopped' } })];
    const prompt = releasePrompt(task, await context.texts.read(note), question);
    // A plan's words are from Slack, so they stay out of the session that answers on GitHub.
    return [await wakeCoordinator({ ...task, issue: undefined }, turnId, prompt, context)];
  },
});

const UNDISCARDED: PlanStatus[] = ['draft', 'running', 'paused', 'stopped', 'done', 'failed'];

const plansOf = (projectIds: string[], requester: string | undefined, { send }: Context): Promise<PlanSummary[]> =>
  listAllPlans({ projectIds, requester, statuses: UNDISCARDED }, send);

async function lookAtRequester({ streamId }: Recorded, context: Context): Promise<void> {
  await stopIfOrphaned(await loadPlan(streamId, context), context);
}

/** Goes by who is a member now, so an old event does nothing to someone who has joined again. */
export const stopOrphanedPlans = reactor('stop-orphaned-plans', {
  'workspace.member-removed': async ({ streamId: workspaceId, data: { personId } }, context) => {
    const projectIds = (await context.send(new ListWorkspaceProjects({ workspaceId }))).map(({ id }) => id);
    for (const found of await plansOf(projectIds, personId, context)) await stopIfOrphaned(found, context);
  },

  'project.deleted': async ({ streamId }, context) => {
    for (const found of await plansOf([streamId], undefined, context)) await stopIfOrphaned(found, context);
  },

  // Each of these may have been on its way during a removal, or may set a former member's finished plan going.
  'plan.approved': lookAtRequester,
  'plan.resumed': lookAtRequester,
  'plan.amendment-proposed': lookAtRequester,
  'plan.checkpoint-reached': lookAtRequester,
});
