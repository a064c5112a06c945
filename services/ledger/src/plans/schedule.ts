import { idFrom, type PlanEvent } from '#contracts';
import { basesOf } from './bases.js';
import { fromOnwards } from './graph.js';
import { isDone, isFinished, liveAttempt, openAmendments, type Plan, type Step } from './state.js';

/** Above any `workers.max`, so it is the project's queue that gives places. This only bounds one decision's size. */
export const MAX_RUNNING_STEPS = 60;

const isUnderWay = (step: Step): boolean => {
  const live = liveAttempt(step);
  return live !== undefined && !isFinished(live);
};

/** Every ancestor counts, since one that was done may have reopened behind a prerequisite that still is. */
function readySteps({ steps }: Plan): Step[] {
  const unfinished = fromOnwards(steps, (step) => !isDone(step));
  return steps.filter((step) => !liveAttempt(step) && !step.depends_on.some((on) => unfinished.has(on)));
}

/** What follows from how a plan stands: the steps that start, or its end. Nothing else starts a step. */
export function schedule(planId: string, plan: Plan): PlanEvent[] {
  if (plan.phase !== 'approved' || openAmendments(plan).length) return [];
  const [ready, underWay] = [readySteps(plan), plan.steps.filter(isUnderWay)];
  if (!ready.length && !underWay.length) {
    const outcome = plan.steps.every(isDone) ? 'done' : 'failed';
    return plan.settled === outcome ? [] : [{ type: 'plan.settled', data: { outcome } }];
  }
  let room = MAX_RUNNING_STEPS - underWay.filter(({ kind }) => kind === 'work').length;
  return ready.flatMap((step): PlanEvent[] => {
    const next = { stepId: step.id, attempt: step.attempts.length + 1 };
    if (step.kind === 'checkpoint') return [{ type: 'plan.checkpoint-reached', data: next }];
    if (room-- <= 0) return [];
    const taskId = idFrom(planId, step.id, next.attempt);
    return [{ type: 'plan.step-started', data: { ...next, taskId, bases: basesOf(plan, step) } }];
  });
}
