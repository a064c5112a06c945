import {
  coordinatorComputer,
  EndStep,
  IsOutsider,
  NO_LONGER_A_MEMBER,
  queueTurn,
  type QueueTurn,
  type TaskView,
} from '#contracts';
import type { Context } from '#eventing';

/**
 * A coordinator's turn about one task. `turnId` derives from the cause, so each cause gives exactly one.
 * When the member it would act for has left, the step ends in its place.
 */
export async function wakeCoordinator(
  { id: taskId, projectId, conversationId, requester, orphaned }: TaskView,
  turnId: string,
  prompt: string,
  { send, texts }: Context,
): Promise<QueueTurn | EndStep> {
  if (orphaned || (await send(new IsOutsider({ projectId, personId: requester })))) {
    return new EndStep(taskId, { turnId, outcome: { status: 'stopped', reason: NO_LONGER_A_MEMBER } });
  }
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
