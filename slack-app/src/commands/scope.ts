import { FindTask, ListTasks, type ReceivedMessage, type TaskSummary, type WorkScope } from '#contracts';
import type { Context } from '#eventing';

/** A reply is about its thread. A new message is about its channel, or as a DM about everything of its author's. */
export function scopeOf({ thread, ts, direct, author: by }: ReceivedMessage): WorkScope {
  if (ts !== thread.ts) return { by, channel: thread.channel, threadTs: thread.ts };
  return direct ? { by } : { by, channel: thread.channel };
}

export async function openTasksIn({ by, channel, threadTs }: WorkScope, { send }: Context): Promise<TaskSummary[]> {
  const tasks = await send(new ListTasks({ requester: by, statuses: ['open', 'in_progress', 'needs_input'] }));
  if (!channel) return tasks;
  const threads = await Promise.all(tasks.map(async ({ id }) => (await send(new FindTask({ id })))?.thread));
  return tasks.filter(
    (_, index) => threads[index]?.channel === channel && (!threadTs || threads[index].ts === threadTs),
  );
}
