import { z } from 'zod';
import { Id, TextRef } from './ids.js';
import { action, command, Nothing, query } from './message.js';
import { TaskSummary, type Task } from './task.js';
import type { Thread } from './turn.js';

/** The Slack thread that holds the task's card. It has none until a card that starts a thread has been posted. */
export const threadOfTask = ({
  cardThread,
  apart,
  thread,
}: Pick<Task, 'cardThread' | 'apart' | 'thread'>): Thread | undefined => cardThread ?? (apart ? undefined : thread);

const asked = z.object({ taskId: Id, by: Id });

/** With `next`, the task's jobs go ahead of all others in its project's queue, until another task is put first. */
export class PrioritiseTask extends action('task.prioritise', asked.extend({ next: z.boolean() }), Nothing) {}
export class ReassignTask extends action('task.reassign', asked.extend({ to: Id }), Nothing) {}
/** A member's own word, in place of the done rule. Refused (`task-closed`) once it is done or abandoned. */
export class MarkTaskDone extends action('task.mark-done', asked, Nothing) {}
/** Each is a list of attachments that is filed under the task's project. */
export class AddTaskFiles extends command('task.add-files', z.object({ lists: z.array(TextRef) })) {}

/** Those put first, then the newest. A page past the end gives the last. */
export class PageTasks extends query(
  'task.page',
  z.object({
    projectIds: z.array(Id),
    withClosed: z.boolean(),
    page: z.number().int().min(0),
    size: z.number().int().min(1).max(100),
  }),
  z.object({ total: z.number(), page: z.number(), tasks: z.array(TaskSummary) }),
) {}

/** `waiting` names the tasks whose jobs have no place yet, in the order that they will get one. */
export const JobQueue = z.object({ places: z.number(), waiting: z.array(Id) });
export type JobQueue = z.infer<typeof JobQueue>;
export class FindJobQueue extends query('queue.find', z.object({ projectId: Id }), JobQueue) {}
