import { EndRevision, FailStart, ObserveStep, OrphanPlan, RecordPlanCard } from '#contracts';
import { handlersFor } from '#eventing';
import { planActions } from './plan.actions.js';
import { plan } from './plan.js';
import { planQueries } from './plan.queries.js';
import { PlanRows } from './plan.rows.js';
import { policyHandlers } from './policy.js';
import { planRunProviders } from './run/index.js';

export const planProviders = [
  PlanRows,
  ...handlersFor(plan, [RecordPlanCard, ObserveStep, FailStart, EndRevision, OrphanPlan]),
  ...planActions,
  ...planQueries,
  ...planRunProviders,
  ...policyHandlers,
];
