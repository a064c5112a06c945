import { CarryOnTask, NoteVisit, type TaskView } from '#contracts';
import { threadOf, type Caller } from './tool.js';

/** A task already hears when a turn of its own conversation ends. */
export async function visit({ id, conversationId }: TaskView, { turn, send }: Caller): Promise<void> {
  if (turn.conversationId !== conversationId) await send(new NoteVisit(id, { turnId: turn.id }));
}

/** A task whose requester has left goes to the member whose turn moves it on, in the thread where they asked. */
export async function carryOn(task: TaskView, caller: Caller): Promise<void> {
  const { turn, send } = caller;
  const { requester, conversationId } = turn;
  // Its session must never become the one that Slack's answers go to.
  if (turn.github) return;
  await visit(task, caller);
  if (task.orphaned)
    await send(new CarryOnTask({ taskId: task.id, requester, conversationId, thread: threadOf(turn) }));
}
