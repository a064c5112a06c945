import { idFrom, Refusal, type PlanEvent } from '#contracts';
import { lapse, supersede } from './amendment-rules.js';
import { supersededOnApproval } from './changes.js';
import type { DropPlan, ReopenDraft, RetryRun, StartRun, StopRun } from './commands.js';
import { planAfter } from './evolve-plan.js';
import { notNow, requireRequester } from './guards.js';
import { liveAttempt, openAmendments, statusOf, type Plan } from './state.js';

export const isRunning = (plan: Plan): boolean => ['running', 'paused'].includes(statusOf(plan));

const retries = ({ steps }: Plan, by: string): PlanEvent[] =>
  steps.flatMap((step): PlanEvent[] => {
    const live = liveAttempt(step);
    if (live?.status !== 'start-failed') return [];
    return [{ type: 'plan.start-retried', data: { stepId: step.id, attempt: live.attempt, by } }];
  });

export function startRun(plan: Plan, data: StartRun['data']): PlanEvent[] {
  requireRequester(plan, data.by, 'approve it');
  if (plan.phase === 'discarded') throw notNow(plan, '');
  if (plan.phase !== 'draft') return [];
  if (data.version !== plan.version) {
    throw new Refusal('plan-changed', `Plan ${plan.number} has changed since you saw it. Read it again first.`);
  }
  const stale = supersede(plan, supersededOnApproval(plan));
  return [{ type: 'plan.approved', data }, ...stale, ...retries(planAfter(plan, stale), data.by)];
}

export function stopRun(plan: Plan, data: StopRun['data']): PlanEvent[] {
  if (plan.phase === 'stopped') return [];
  if (!isRunning(plan)) throw notNow(plan, 'There is nothing to stop.');
  return [{ type: 'plan.stopped', data }];
}

export function retryRun(plan: Plan, data: RetryRun['data']): PlanEvent[] {
  requireRequester(plan, data.by, 'resume it');
  if (plan.phase === 'draft' || plan.phase === 'discarded') throw notNow(plan, 'There is nothing to resume.');
  const [again, isPaused] = [retries(plan, data.by), openAmendments(plan).length > 0];
  if (plan.phase === 'stopped') return [{ type: 'plan.resumed', data }, ...(isPaused ? [] : again)];
  if (isPaused && again.length) throw notNow(plan, 'No step starts until its amendments are decided.');
  return again;
}

export function reopenDraft(plan: Plan, { by, noteId, text, departed }: ReopenDraft['data']): PlanEvent[] {
  if (plan.notes.some((note) => note.noteId === noteId)) return [];
  if (departed !== plan.requester) requireRequester(plan, by, 'return it to planning');
  if (plan.phase === 'discarded') throw notNow(plan, '');
  if (plan.phase === 'draft' && by === plan.requester) throw notNow(plan, 'Give feedback on it instead.');
  if (isRunning(plan)) throw notNow(plan, 'Stop it first.');
  return [
    ...openAmendments(plan).map((open) => lapse(open, 'The plan went back to planning.')),
    { type: 'plan.note-added', data: { noteId, by, text } },
    { type: 'plan.returned', data: { by, noteId, turnId: idFrom(noteId, 'revision') } },
  ];
}

export function dropPlan(plan: Plan, { by, departed }: DropPlan['data']): PlanEvent[] {
  if (departed !== plan.requester) requireRequester(plan, by, 'discard it');
  if (plan.phase === 'discarded') return [];
  if (isRunning(plan)) throw notNow(plan, 'Stop it first.');
  const lapses = openAmendments(plan).map((open) => lapse(open, 'The plan was discarded.'));
  return [...lapses, { type: 'plan.discarded', data: { by } }];
}
