import { coordinatorComputer, queueTurn, type QueueTurn, type TaskView } from '#contracts';
import type { Context } from '#eventing';

/** A coordinator's turn about one task. `turnId` derives from the cause, so each cause gives exactly one. */
export async function wakeCoordinator(
  { id: taskId, projectId, conversationId, requester }: TaskView,
  turnId: string,
  prompt: string,
  { texts }: Context,
): Promise<QueueTurn> {
  return queueTurn({
    id: turnId,
    conversationId,
    agent: { kind: 'coordinator', projectId },
    computerId: coordinatorComputer(projectId),
    requester,
    prompt: await texts.put(projectId, turnId, prompt),
    audience: { kind: 'task', taskId },
  });
}
