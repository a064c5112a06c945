import { z } from 'zod';
import { Id, Repo, Time } from './ids.js';
import { query, type Message } from './message.js';
import { TaskStatus } from './task.js';
import { Usage } from './usage.js';

/** `id` is a person's, or that of the person whom an agent works for. */
export const Actor = z.object({
  kind: z.enum(['person', 'bot', 'coordinator', 'engineer', 'verifier', 'github', 'adjutant']),
  name: z.string(),
  id: Id.optional(),
  login: z.string().optional(),
});
export type Actor = z.infer<typeof Actor>;

export const HistoryEntry = z.object({
  /** Its place in the timeline, from 1. */
  number: z.number(),
  at: Time,
  actor: Actor,
  /** One sentence, as plain text. It may quote people and agents. */
  text: z.string(),
  /** The number of the entry that led to this one. */
  cause: z.number().optional(),
  /** The stored event's type, and the place of its message in the log. */
  type: z.string(),
  sequence: z.number(),
});
export type HistoryEntry = z.infer<typeof HistoryEntry>;

export const NamedTask = z.object({ id: Id, number: z.number(), project: z.string(), repo: Repo, title: z.string() });
export type NamedTask = z.infer<typeof NamedTask>;

export const TaskHistory = z.object({
  task: NamedTask.extend({ projectId: Id, status: TaskStatus, pullRequest: z.url().optional() }),
  usage: Usage,
  total: z.number(),
  entries: z.array(HistoryEntry),
});
export type TaskHistory = z.infer<typeof TaskHistory>;

/** An answer must fit in one message. */
const MOST_ENTRIES = 300;

/** Oldest first. Refused as `unknown-task`, also once its project is deleted. The caller checks who may see it. */
export class ReadTaskHistory extends query(
  'history.read',
  z.object({
    taskId: Id,
    skip: z.number().int().min(0).default(0),
    take: z.number().int().min(1).max(MOST_ENTRIES).default(MOST_ENTRIES),
  }),
  TaskHistory,
) {}

export async function wholeHistory(
  taskId: string,
  send: (query: Message<TaskHistory>) => Promise<TaskHistory>,
): Promise<TaskHistory> {
  let history = await send(new ReadTaskHistory({ taskId }));
  while (history.entries.length < history.total) {
    const next = await send(new ReadTaskHistory({ taskId, skip: history.entries.length }));
    history = { ...next, entries: [...history.entries, ...next.entries] };
  }
  return history;
}

const MAX_TASK_NUMBER = 1e9;

/** Every project's task of that number. */
export class ListTasksNumbered extends query(
  'history.tasks-numbered',
  z.object({ number: z.number().int().min(0).max(MAX_TASK_NUMBER) }),
  z.array(NamedTask),
) {}
