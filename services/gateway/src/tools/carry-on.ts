import { CarryOnTask, type TaskView } from '#contracts';
import { threadOf, type Caller } from './tool.js';

/** A task whose requester has left goes to the member whose turn moves it on, in the thread where they asked. */
export async function carryOn({ id: taskId, orphaned }: TaskView, { turn, send }: Caller): Promise<void> {
  const { requester, conversationId } = turn;
  if (orphaned) await send(new CarryOnTask({ taskId, requester, conversationId, thread: threadOf(turn) }));
}
