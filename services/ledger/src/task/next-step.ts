import { idFrom, isUnsettled, readinessOf, type EndStep, type Task, type TaskEvent } from '#contracts';
import { clip } from '#platform';
import { isOutOfRounds, pendingFeedback, ROUNDS_SPENT } from '../follow-through/feedback.js';
import { wasOnlyAQuestion } from '../mention/answered.js';
import { openJobOf, verdictIsStale } from './standing.js';

export const MAX_AUTOMATIC_STEPS = 6;

export const ask = (question: string): TaskEvent => ({
  type: 'task.status-changed',
  data: { status: 'needs_input', question },
});

export const ORPHANED =
  'This task has stopped, because the person who asked for it is no longer a member of the project. ' +
  'Any member can ask the coordinator to carry it on, or to abandon it.';

export const OFFERED =
  'This task has been given to you, and nothing runs until you take it on. ' +
  'From then on its agents work with your access, and you answer their cards. Shall it go on?';

/** Wakes the coordinator, unless it has gone round so often that a person should look. */
export function nextStep(task: Task, jobId?: string): TaskEvent {
  const { automaticSteps, stepsForgiven = 0, branch, orphaned } = task;
  if (orphaned) return ask(task.assignedBy ? OFFERED : ORPHANED);
  if (isOutOfRounds(task)) return ask(ROUNDS_SPENT);
  if (automaticSteps - stepsForgiven >= MAX_AUTOMATIC_STEPS) {
    return ask(`This task has used its ${MAX_AUTOMATIC_STEPS} automatic steps. How should it go on?`);
  }
  return { type: 'task.step-due', data: { jobId, turnId: idFrom('step', branch, automaticSteps) } };
}

/** The task is meant to be moving, yet no job will end and no card will close. */
export const isAdrift = (task: Task): boolean =>
  (task.status === 'open' || task.status === 'in_progress') &&
  !openJobOf(task) &&
  !task.openCards.length &&
  !task.openLandings.length;

/** A coordinator that fails, or only talks, must not leave a task with nobody due to act. */
export function endStep(task: Task, { turnId, answered, outcome }: EndStep['data']): TaskEvent[] {
  const ended: TaskEvent[] = task.openSteps.includes(turnId) ? [{ type: 'task.step-ended', data: { turnId } }] : [];
  const waits = outcome.status === 'parked' || outcome.status === 'paused';
  const goesOn = waits || task.openSteps.some((other) => other !== turnId);
  if (goesOn || !isAdrift(task) || task.awaiting) return ended;
  if (outcome.status === 'finished') {
    if (answered && wasOnlyAQuestion(task))
      return [...ended, { type: 'task.status-changed', data: { status: 'done' } }];
    // It came in during the turn.
    if (pendingFeedback(task).some(({ announced }) => !announced)) return [...ended, nextStep(task)];
    const readiness = readinessOf(task);
    if (readiness && isUnsettled(readiness) && task.verdict?.result === 'pass' && !verdictIsStale(task)) {
      return [...ended, { type: 'task.checks-awaited', data: { then: 'step', since: readiness.firstSeenAt } }];
    }
  }
  const why =
    outcome.status === 'finished'
      ? 'The coordinator ended its turn with nobody at work on this task.'
      : `The coordinator did not finish its turn. ${clip(outcome.reason ?? '', 1500)}`.trim();
  return [...ended, ask(`${why} How should it go on?`)];
}
