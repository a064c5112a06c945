import { ListProjects, type PlanView } from '#contracts';
import type { Context } from '#eventing';
import { plan } from './plan.js';
import { unknownPlan, type Plan } from './state.js';
import { viewOf } from './view.js';

export async function loadState(planId: string, { store }: Context): Promise<Plan> {
  const state = await store.load(plan, planId);
  if (!state) throw unknownPlan();
  return state;
}

export const loadPlan = async (planId: string, context: Context): Promise<PlanView> =>
  viewOf(planId, await loadState(planId, context));

export const isMember = async (projectId: string, personId: string, { send }: Context): Promise<boolean> =>
  (await send(new ListProjects({ personId }))).some(({ id }) => id === projectId);

/** Someone outside its project learns nothing, not even that the plan exists. */
export async function planOfMember({ planId, by }: { planId: string; by: string }, context: Context): Promise<Plan> {
  const state = await loadState(planId, context);
  if (!(await isMember(state.projectId, by, context))) throw unknownPlan();
  return state;
}
