import { z } from 'zod';
import { Id } from './ids.js';
import { action, event, Nothing, query } from './message.js';
import { MAX_PLAN_STEPS } from './plan-document.js';

const count = z.number().int().min(1).max(MAX_PLAN_STEPS);

/** What a project approves without a person. A part that is absent approves nothing. */
export const PlanPolicy = z.strictObject({
  /** `onlySaved`: started from a saved plan, with no value from an agent, and not revised since. */
  plans: z.strictObject({ maxSteps: count, onlySaved: z.boolean() }).optional(),
  /** Replaying is not among the `ops`, since it touches a finished step. `perPlan` bounds how many pass unseen. */
  amendments: z
    .strictObject({ ops: z.array(z.enum(['insert', 'change', 'remove'])).min(1), perPlan: count })
    .optional(),
});
export type PlanPolicy = z.infer<typeof PlanPolicy>;

export const PolicySetting = z.object({ policy: PlanPolicy, by: Id });
export type PolicySetting = z.infer<typeof PolicySetting>;

/** The stream's id is the project's. */
export const PlanPolicyEvent = z.discriminatedUnion('type', [event('plan-policy.set', PolicySetting)]);
export type PlanPolicyEvent = z.infer<typeof PlanPolicyEvent>;

/** Only for the workspace's owner. No tool sends it. */
export class SetPlanPolicy extends action('plan-policy.change', PolicySetting.extend({ projectId: Id }), Nothing) {}
export class FindPlanPolicy extends query('plan-policy.find', z.object({ projectId: Id }), PolicySetting.optional()) {}
