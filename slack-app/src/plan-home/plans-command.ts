import { ListPlans, OPEN_PLAN_STATUSES } from '#contracts';
import { planListCard, PLANS_IN_A_MESSAGE } from '../cards/home-plans.js';
import { LISTING, listingOf } from '../commands/listing.js';
import type { TypedCommand } from '../commands/typed-command.js';
import { listedPlan } from './plan-lists.js';

export const plansCommand: TypedCommand = {
  word: 'plans',
  needsMention: true,
  argument: LISTING,
  help: "Lists the open plans of this channel's project, or in a direct message of all your projects.",
  async run(invocation, context) {
    const { own, project, all } = await listingOf(invocation, context);
    const projects = project ? [project] : own;
    const wanted = { projectIds: projects.map(({ id }) => id), statuses: all ? undefined : OPEN_PLAN_STATUSES };
    const { plans, total } = await context.send(new ListPlans({ ...wanted, size: PLANS_IN_A_MESSAGE }));
    return planListCard(await Promise.all(plans.map((plan) => listedPlan(plan, { projects }, context))), total, all);
  },
};
