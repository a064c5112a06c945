import {
  coordinatorComputer,
  EndStep,
  idFrom,
  IsOutsider,
  issueIdOf,
  placeOf,
  NO_LONGER_A_MEMBER,
  queueTurn,
  type QueueTurn,
  type TaskView,
  type Turn,
} from '#contracts';
import type { Context } from '#eventing';

/**
 * A coordinator's turn about one task. `turnId` derives from the cause, so each cause gives exactly one.
 * When the member it would act for has left, the step ends in its place.
 * A turn that answers on GitHub is in a session of that issue's, which nothing from Slack ever enters.
 */
export async function wakeCoordinator(
  task: TaskView,
  turnId: string,
  prompt: string,
  { send, texts }: Context,
  github: Turn['github'] = placeOf(task),
): Promise<QueueTurn | EndStep> {
  const { id: taskId, projectId, requester, orphaned } = task;
  if (orphaned || (await send(new IsOutsider({ projectId, personId: requester })))) {
    return new EndStep(taskId, { turnId, outcome: { status: 'stopped', reason: NO_LONGER_A_MEMBER } });
  }
  return queueTurn({
    id: turnId,
    conversationId: github ? `github-${idFrom(projectId, issueIdOf(task.issue ?? github))}` : task.conversationId,
    ...(github && { github }),
    agent: { kind: 'coordinator', projectId },
    computerId: coordinatorComputer(projectId),
    requester,
    prompt: await texts.put(projectId, turnId, prompt),
    audience: { kind: 'task', taskId },
  });
}
