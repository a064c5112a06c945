import { isClosed, Refusal } from '#contracts';
import type { HaltTask, RecordMention, Task, TaskEvent } from '#contracts';
import { stopJob } from '../job/job-rules.js';
import { ask } from '../task/next-step.js';
import { refuseIfFinal, toInProgress } from '../task/standing.js';

const HALTED = 'A member stopped this task from GitHub. How should it go on?';

/** A done task stays done, since the mention may only be a question. Its coordinator reopens it for a change. */
export function recordMention(task: Task, data: RecordMention['data']): TaskEvent[] {
  refuseIfFinal(task);
  const { question, orphaned, halted } = task;
  return [
    ...(orphaned ? [{ type: 'task.taken-over', data: { requester: data.by } } as const] : []),
    { type: 'task.step-awaited', data: { turnId: data.turnId } },
    ...(question ? toInProgress(task) : []),
    { type: 'task.detail-added', data: { detail: data.message } },
    { type: 'task.mentioned', data: { ...data, question, afterHalt: halted } },
  ];
}

export function halt(task: Task, data: HaltTask['data']): TaskEvent[] {
  if (isClosed(task.status)) throw new Refusal('task-closed', `Task ${task.number} is already ${task.status}.`);
  if (task.halted) return [];
  return [...stopJob(task, 'A member stopped it from GitHub.'), ask(HALTED), { type: 'task.halted', data }];
}

export const noteSlackText = ({ issue, toldInSlack }: Task): TaskEvent[] =>
  issue && !toldInSlack ? [{ type: 'task.told-in-slack', data: {} }] : [];
