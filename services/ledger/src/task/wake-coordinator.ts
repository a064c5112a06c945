import { coordinatorComputer, IsOutsider, queueTurn, type QueueTurn, type TaskView } from '#contracts';
import type { Context } from '#eventing';

/**
 * A coordinator's turn about one task. `turnId` derives from the cause, so each cause gives exactly one, or
 * none when the member it would act for has left.
 */
export async function wakeCoordinator(
  { id: taskId, projectId, conversationId, requester, orphaned }: TaskView,
  turnId: string,
  prompt: string,
  { send, texts }: Context,
): Promise<QueueTurn[]> {
  if (orphaned || (await send(new IsOutsider({ projectId, personId: requester })))) return [];
  const queueing = queueTurn({
    id: turnId,
    conversationId,
    agent: { kind: 'coordinator', projectId },
    computerId: coordinatorComputer(projectId),
    requester,
    prompt: await texts.put(projectId, turnId, prompt),
    audience: { kind: 'task', taskId },
  });
  return [queueing];
}
