import { isClosed, QUIET_DAYS, questionIdOf, Refusal } from '#contracts';
import type { NeedyTask, RecordTaskAnswer, SetRevisit, Task, TaskEvent } from '#contracts';

const QUIET_MS = QUIET_DAYS * 24 * 60 * 60_000;

export function recordAnswer(task: Task, { questionId, ...answer }: RecordTaskAnswer['data']): TaskEvent[] {
  const { question, number, orphaned } = task;
  if (!question || questionIdOf(question) !== questionId) {
    const now = question ? 'asks something else now' : 'no longer waits for an answer';
    const asks = question ? ` It asks: ${question}` : '';
    throw new Refusal('question-changed', `Task #${number} ${now}, so your answer was not sent.${asks}`);
  }
  return [
    ...(orphaned ? [{ type: 'task.taken-over', data: { requester: answer.by } } as const] : []),
    { type: 'task.step-awaited', data: { turnId: answer.turnId } },
    { type: 'task.status-changed', data: { status: 'in_progress' } },
    { type: 'task.detail-added', data: { detail: answer.answer } },
    { type: 'task.answered', data: { ...answer, question } },
  ];
}

export function setRevisit({ status, number }: Task, data: SetRevisit['data']): TaskEvent[] {
  if (isClosed(status)) throw new Refusal('task-closed', `Task #${number} is already ${status}.`);
  return [{ type: 'task.revisit-set', data }];
}

/** Why a task waits on its person, if it does. `activeAt` is the time of its last event. */
export function needOf({ status, revisitAt, held }: Task, activeAt: Date, now: Date): NeedyTask['why'] | undefined {
  if (isClosed(status) || held || (revisitAt && new Date(revisitAt) > now)) return undefined;
  if (revisitAt) return 'revisit';
  if (status === 'needs_input') return 'question';
  return now.getTime() - activeAt.getTime() >= QUIET_MS ? 'quiet' : undefined;
}
