import { FindHandoff, FindTask, ListTasks, threadOfTask, type TaskSummary, type WorkScope } from '#contracts';
import type { Context } from '#eventing';
import type { Invocation } from './typed-command.js';

/**
 * A reply is about its thread. A new message is about its channel, or as a DM about everything of its author's. If it
 * names a bot, it is about that bot's share.
 */
export function scopeOf({ message: { thread, ts, direct, author: by }, bot }: Invocation): WorkScope {
  if (ts !== thread.ts) return { by, channel: thread.channel, threadTs: thread.ts };
  return { by, channel: direct ? undefined : thread.channel, botId: bot?.id };
}

async function isIn({ channel, threadTs, botId }: WorkScope, taskId: string, { send }: Context): Promise<boolean> {
  if (botId) {
    const origin = (await send(new FindHandoff({ taskId })))?.origin;
    if (origin?.kind !== 'bot' || origin.botId !== botId) return false;
  }
  if (!channel) return true;
  const task = await send(new FindTask({ id: taskId }));
  const thread = task && threadOfTask(task);
  return thread?.channel === channel && (!threadTs || thread.ts === threadTs);
}

export async function openTasksIn(scope: WorkScope, context: Context): Promise<TaskSummary[]> {
  const tasks = await context.send(
    new ListTasks({ requester: scope.by, statuses: ['open', 'in_progress', 'needs_input'] }),
  );
  const kept = await Promise.all(tasks.map(({ id }) => isIn(scope, id, context)));
  return tasks.filter((_, index) => kept[index]);
}
