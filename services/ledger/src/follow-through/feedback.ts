import { readinessOf, type Feedback, type Task } from '#contracts';

export const MAX_ROUNDS = 5;

export const ROUNDS_SPENT =
  `This task has been back to work ${MAX_ROUNDS} times for reviews, failed checks or conflicts, and there is more. ` +
  'Shall it go on?';

function stillHolds(task: Task, { cause, sha }: Feedback): boolean {
  if (cause === 'review') return true;
  const now = readinessOf(task);
  if (!now || now.sha !== sha) return false;
  return cause === 'check' ? now.checks === 'failed' : now.merge === 'conflict';
}

/** What the next engineer will be given. A failure drops out once the head has moved or a new run has passed. */
export const pendingFeedback = (task: Task): Feedback[] =>
  (task.feedback ?? []).filter((item) => !item.jobId && !item.waived && stillHolds(task, item));

export const knowsFeedback = ({ feedback = [] }: Task, key: string): boolean =>
  feedback.some((item) => item.key === key);

export const isOutOfRounds = (task: Task): boolean =>
  (task.rounds ?? 0) >= MAX_ROUNDS && pendingFeedback(task).length > 0;

/** Only a person wakes a task that asks. While the turn that asked still runs, nobody has. */
export const wasAnswered = ({ status, openSteps, askedDuring = [] }: Task): boolean =>
  status === 'needs_input' && !openSteps.some((turnId) => askedDuring.includes(turnId));
