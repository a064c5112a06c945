import { FindPerson, FindPlan, ListPlanNeeds, ListPlans, ListProjects, OPEN_PLAN_STATUSES } from '#contracts';
import type { PlanNeed, PlanStatus, PlanSummary, ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { planNeedRow, planRow, type ListedPlan } from '../cards/home-plans.js';
import { linkToPost } from '../home/link.js';
import type { HomeList, Rows } from '../home/list.js';
import { planCardId } from '../plans/plan-cards.js';

const BATCH = 100;

/** Without a `reader`, every plan names its requester. */
export async function listedPlan(
  plan: PlanSummary,
  { projects, reader }: { projects: ProjectView[]; reader?: string },
  context: Context,
): Promise<ListedPlan> {
  const [link, holder] = await Promise.all([
    linkToPost(planCardId(plan), context),
    plan.requester === reader ? undefined : context.send(new FindPerson({ id: plan.requester })),
  ]);
  return { ...plan, project: projects.find(({ id }) => id === plan.projectId)?.name ?? '', link, holder: holder?.name };
}

/** However many plans there are, only the first batch and those on the page are read. */
const plansThatAre =
  (statuses: PlanStatus[]): Rows =>
  async (reader, context) => {
    const projects = await context.send(new ListProjects({ personId: reader }));
    const wanted = { projectIds: projects.map(({ id }) => id), statuses, size: BATCH };
    const first = context.send(new ListPlans(wanted));
    const batches = [first];
    return Array.from({ length: (await first).total }, (_, index) => async () => {
      const page = Math.floor(index / BATCH);
      const plan = (await (batches[page] ??= context.send(new ListPlans({ ...wanted, page })))).plans[index % BATCH];
      return plan ? planRow(await listedPlan(plan, { projects, reader }, context)) : [];
    });
  };

export const openPlans: HomeList = {
  id: 'plans',
  title: 'Open plans',
  empty: "None. For work of several steps, ask a project's coordinator for a plan.",
  rows: plansThatAre(OPEN_PLAN_STATUSES),
};

export const endedPlans: HomeList = {
  id: 'ended-plans',
  title: 'Ended plans',
  rows: plansThatAre(['done', 'discarded']),
};

async function wordsOf(need: PlanNeed, { send, texts }: Context): Promise<string | undefined> {
  if (need.kind === 'start-failed') return need.reason;
  if (need.kind !== 'amendment') return undefined;
  const plan = await send(new FindPlan({ id: need.plan.id }));
  const amendment = plan?.amendments.find(({ amendmentId }) => amendmentId === need.amendmentId);
  return amendment && texts.read(amendment.reason);
}

export const needyPlans: Rows = async (reader, context) => {
  const needs = await context.send(new ListPlanNeeds({ requester: reader }));
  const projects = needs.length ? await context.send(new ListProjects({ personId: reader })) : [];
  return needs.map(
    (need) => async () =>
      planNeedRow(need, await listedPlan(need.plan, { projects, reader }, context), await wordsOf(need, context)),
  );
};
