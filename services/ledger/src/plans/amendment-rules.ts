import { Refusal, type Decision, type PlanDifference, type PlanEvent } from '#contracts';
import { clip } from '#platform';
import { amendmentProblems, differenceOf, digestOf, stepsAfter, targetOf } from './changes.js';
import type { CloseAmendment, OpenAmendment } from './commands.js';
import { applyEvent, planAfter } from './evolve-plan.js';
import { inWords, refuseIfAny } from './graph.js';
import { notNow, requireRequester } from './guards.js';
import { coversAmendment } from './policy-rules.js';
import { requireRoom } from './size.js';
import { findStep, liveAttempt, openAmendments, type Amendment, type Plan } from './state.js';

export const MAX_OPEN_AMENDMENTS = 10;
export const MAX_AMENDMENTS = 100;

export const supersede = (plan: Plan, stale: PlanDifference['superseded']): PlanEvent[] =>
  stale.flatMap(({ id: stepId, finished }): PlanEvent[] => {
    const step = findStep(plan, stepId);
    const live = step && liveAttempt(step);
    if (!live) return [];
    return [
      { type: 'plan.attempt-superseded', data: { stepId, attempt: live.attempt, taskId: live.taskId, finished } },
    ];
  });

export const lapse = ({ amendmentId }: Amendment, reason: string): PlanEvent => ({
  type: 'plan.amendment-lapsed',
  data: { amendmentId, reason: clip(reason, 2000) },
});

function whyOvertaken({ changes }: Amendment, by: PlanDifference, amended: Plan): string | undefined {
  const moved = [...by.inserted, ...by.changed.map(({ after }) => after), ...by.removed];
  const shared = moved.find(({ id }) => changes.some((change) => targetOf(change) === id));
  if (shared) return `Another amendment changed step "${shared.id}" first.`;
  const problems = amendmentProblems(amended, changes);
  return problems.length ? `It no longer fits, after another amendment. ${inWords(problems)}` : undefined;
}

function approve(plan: Plan, { amendmentId, changes }: Omit<Amendment, 'status'>, decision: Decision): PlanEvent[] {
  const difference = differenceOf(plan, changes);
  const events: PlanEvent[] = [
    { type: 'plan.amendment-approved', data: { ...decision, amendmentId } },
    ...supersede(plan, difference.superseded),
  ];
  const amended = planAfter(plan, events);
  const lapses = openAmendments(amended).flatMap((other) => {
    const reason = whyOvertaken(other, difference, amended);
    return reason ? [lapse(other, reason)] : [];
  });
  // They lapse first, so that each keeps the difference that it would have made.
  return [...lapses, ...events];
}

function requireStanding(plan: Plan, { kind, taskId }: OpenAmendment['data']['proposer']): void {
  if (kind === 'coordinator' || plan.steps.some((step) => taskId && liveAttempt(step)?.taskId === taskId)) return;
  throw new Refusal('not-a-step', `This task is not a present step of Plan ${plan.number}, so it cannot amend it.`);
}

export function openAmendment(plan: Plan, { policy: setting, by, ...data }: OpenAmendment['data']): PlanEvent[] {
  if (plan.amendments.some(({ amendmentId }) => amendmentId === data.amendmentId)) return [];
  if (plan.phase === 'draft') throw notNow(plan, 'A draft is revised, not amended.');
  if (plan.phase === 'discarded') throw notNow(plan, 'Draft a new one.');
  requireStanding(plan, data.proposer);
  if (openAmendments(plan).length >= MAX_OPEN_AMENDMENTS) {
    throw new Refusal('too-many', `${MAX_OPEN_AMENDMENTS} amendments are waiting. Those must be decided first.`);
  }
  if (plan.amendments.length >= MAX_AMENDMENTS) {
    throw new Refusal('too-many', `A plan can have ${MAX_AMENDMENTS} amendments. Draft a new plan for the rest.`);
  }
  refuseIfAny(amendmentProblems(plan, data.changes));
  const proposed: PlanEvent = { type: 'plan.amendment-proposed', data };
  const paused = applyEvent(plan, proposed);
  requireRoom(paused, stepsAfter(plan, data.changes), differenceOf(plan, data.changes).superseded);
  const isOwn = (by ?? plan.requester) === plan.requester;
  if (!setting || !isOwn || !coversAmendment(setting.policy, plan, data.changes)) return [proposed];
  return [proposed, ...approve(paused, data, { by: setting.by, policy: true })];
}

export function closeAmendment(plan: Plan, data: CloseAmendment['data']): PlanEvent[] {
  const { amendmentId, by, approved, digest, note } = data;
  const amendment = plan.amendments.find((each) => each.amendmentId === amendmentId);
  if (!amendment) throw new Refusal('unknown-amendment', 'There is no such amendment.');
  requireRequester(plan, by, 'decide on its amendments');
  const { status, whyLapsed, changes } = amendment;
  if (status === (approved ? 'approved' : 'declined')) return [];
  if (status === 'lapsed') throw new Refusal('already-decided', `This amendment has lapsed. ${whyLapsed}`);
  if (status !== 'open') throw new Refusal('already-decided', `This amendment was already ${status}.`);
  if (!approved) return [{ type: 'plan.amendment-declined', data: { amendmentId, by, note } }];
  if (digest !== digestOf(differenceOf(plan, changes))) {
    throw new Refusal(
      'plan-changed',
      'The plan has moved on, so this amendment now does something else. Read it again.',
    );
  }
  return approve(plan, amendment, { by });
}
