import { addresseeOf, FindTask, idFrom, ListBots, Refusal, SteerEngineer, type ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';

const FOR_COORDINATOR = /^\s*coordinator\s*[:,]/i;
const WITH_FILES =
  '(Files came with this. Those that are for the task arrive with a later turn, once this one has ended.)';

/** Gives a reply in a task's thread to its engineer, and says whether it did. */
export async function steerEngineer(
  { thread, ts, author, hasFiles }: ReceivedMessage,
  text: string,
  { send }: Context,
): Promise<boolean> {
  if (ts === thread.ts || !text.trim() || FOR_COORDINATOR.test(text)) return false;
  const task = await send(new FindTask({ thread }));
  if (!task?.jobs.length || addresseeOf(text, await send(new ListBots({ owner: author })))) return false;
  const id = idFrom('steer', thread.channel, ts);
  try {
    const words = hasFiles ? `${text}\n${WITH_FILES}` : text;
    await send(new SteerEngineer({ taskId: task.id, id, by: author, thread, ts, text: words }));
    return true;
  } catch (error) {
    // The thread's own agent takes it from here, and has its own say on who may speak.
    if (error instanceof Refusal && ['no-engineer', 'not-a-member'].includes(error.code)) return false;
    throw error;
  }
}
