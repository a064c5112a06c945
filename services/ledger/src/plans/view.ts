import type { PlanNeed, PlanSummary, PlanView, StepStatus, StepView } from '#contracts';
import { clip } from '#platform';
import { differenceOf, digestOf, supersededOnApproval } from './changes.js';
import { fromOnwards } from './graph.js';
import { isDone, isFinished, liveAttempt, openAmendments, statusOf, type Plan, type Step } from './state.js';

function stepViews(plan: Plan): Pick<PlanView, 'steps' | 'removed'> {
  const doomed = fromOnwards(plan.steps, (step) => liveAttempt(step)?.status === 'failed');
  const statusOfStep = (step: Step): StepStatus => {
    const live = liveAttempt(step);
    if (!live) return doomed.has(step.id) ? 'skipped' : 'pending';
    return isFinished(live) || plan.phase === 'approved' ? live.status : 'stopped';
  };
  const statusOfRemoved = ({ attempts }: Step): StepStatus => {
    const last = attempts.at(-1);
    return last && isFinished(last) ? last.status : 'stopped';
  };
  const show = (step: Step, status: StepStatus): StepView => ({
    ...step,
    status,
    attempts: step.attempts.map(({ kind, depends_on, wasDone, ...attempt }) => attempt),
  });
  return {
    steps: plan.steps.map((step) => show(step, statusOfStep(step))),
    removed: plan.removed.map((step) => show(step, statusOfRemoved(step))),
  };
}

export function viewOf(id: string, plan: Plan): PlanView {
  const { phase, settled, revisions, ...shown } = plan;
  return {
    ...shown,
    ...stepViews(plan),
    id,
    status: statusOf(plan),
    revising: revisions.length > 0,
    ...(phase === 'draft' && { superseded: supersededOnApproval(plan) }),
    amendments: plan.amendments.map(({ changes, difference = differenceOf(plan, changes), ...amendment }) => ({
      ...amendment,
      difference,
      digest: digestOf(difference),
    })),
  };
}

export function summaryOf(id: string, plan: Plan): PlanSummary {
  const { projectId, number, title, version, requester, cardThread, steps } = plan;
  const counts = { steps: steps.length, done: steps.filter(isDone).length };
  return { id, projectId, number, title, version, requester, cardThread, status: statusOf(plan), ...counts };
}

/** What waits on its requester. A draft that is being revised waits on the coordinator. */
export function needsOf(id: string, state: Plan): PlanNeed[] {
  const plan = summaryOf(id, state);
  if (plan.status === 'draft') return state.revisions.length ? [] : [{ kind: 'approval', plan }];
  if (plan.status === 'failed') return [{ kind: 'failed', plan }];
  const ofStep = (step: Step): PlanNeed[] => {
    const [live, named] = [liveAttempt(step), { plan, stepId: step.id, title: step.title }];
    if (live?.status === 'waiting') return [{ kind: 'checkpoint', ...named, attempt: live.attempt }];
    return live?.status === 'start-failed'
      ? [{ kind: 'start-failed', ...named, reason: clip(live.reason ?? '', 500) }]
      : [];
  };
  return [
    ...openAmendments(state).map(({ amendmentId }): PlanNeed => ({ kind: 'amendment', plan, amendmentId })),
    ...(state.phase === 'approved' ? state.steps.flatMap(ofStep) : []),
  ];
}
