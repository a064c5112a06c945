import { isDeepStrictEqual } from 'node:util';
import { Refusal, type CheckpointField, type FailStart, type ObserveStep, type PlanEvent } from '#contracts';
import type { CloseCheckpoint } from './commands.js';
import { notNow, requireRequester } from './guards.js';
import { findAttempt, type Plan } from './state.js';

export function observeStep(plan: Plan, data: ObserveStep['data']): PlanEvent[] {
  const live = findAttempt(plan, data);
  if (!live?.taskId || plan.phase === 'discarded') return [];
  const isKnown = live.status === data.status && isDeepStrictEqual(live.commit, data.commit);
  return isKnown ? [] : [{ type: 'plan.step-changed', data }];
}

export const failStart = (plan: Plan, data: FailStart['data']): PlanEvent[] =>
  findAttempt(plan, data)?.status === 'running' && plan.phase !== 'discarded'
    ? [{ type: 'plan.start-failed', data }]
    : [];

export function closeCheckpoint(plan: Plan, data: CloseCheckpoint['data']): PlanEvent[] {
  requireRequester(plan, data.by, 'do its checkpoints');
  const live = findAttempt(plan, data);
  if (live?.kind !== 'checkpoint') {
    throw new Refusal('plan-changed', `Plan ${plan.number} is not waiting at this checkpoint.`);
  }
  const { status, answer } = live;
  if (answer) {
    const isRepeat = answer.answers === data.answers && answer.note === data.note;
    if (isRepeat && (status === 'done') === data.approved) return [];
    throw new Refusal('already-decided', `This checkpoint was already ${status === 'done' ? 'approved' : 'rejected'}.`);
  }
  if (plan.phase !== 'approved') throw notNow(plan, 'Its checkpoints wait until it runs.');
  if (!data.approved && !data.note) throw new Refusal('note-needed', 'Say why you reject it, in a note.');
  return [{ type: 'plan.checkpoint-answered', data }];
}

/** A rejection may leave required fields empty. */
export function checkAnswers(fields: CheckpointField[], answers: Record<string, string>, approved: boolean): void {
  const given = new Map(Object.entries(answers));
  const problems = [
    ...[...given.keys()]
      .filter((key) => !fields.some(({ name }) => name === key))
      .map((key) => `This checkpoint has no field "${key}".`),
    ...fields.flatMap(({ name, label, required, choices }) => {
      const answer = given.get(name);
      if (answer === undefined) return required && approved ? [`"${label}" needs an answer.`] : [];
      return choices && !choices.includes(answer) ? [`"${label}" must be one of: ${choices.join(', ')}.`] : [];
    }),
  ];
  if (problems.length) throw new Refusal('invalid-answers', problems.join(' '));
}
