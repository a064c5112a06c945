import { FindTask, type Artifact, type PlanView } from '#contracts';
import type { ListedArtifact, ShownArtifact } from './messages.js';
import type { Reader } from './reader.js';

export const listed = ({ artifactId, name, kind, bytes, comments }: Artifact): ListedArtifact => ({
  id: artifactId,
  name,
  kind,
  bytes,
  comments: comments.length,
});

export async function artifactOf(artifact: Artifact, plan: PlanView, reader: Reader): Promise<ShownArtifact> {
  const { stepId, taskId, author = 'agent', description, comments } = artifact;
  const step = [...plan.steps, ...plan.removed].find(({ id }) => id === stepId);
  const task = await reader.context.send(new FindTask({ id: taskId }));
  const isOld = step?.attempts.some((attempt) => attempt.taskId === taskId && attempt.superseded);
  return {
    kind: 'artifact',
    file: listed(artifact),
    step: { id: stepId, title: step?.title ?? stepId },
    about: `From the ${author}${task ? ` of task #${task.number}` : ''}${isOld ? ', an attempt that no longer counts' : ''}`,
    description: description && (await reader.read(description)),
    comments: await Promise.all(
      comments.map(async ({ commentId, by, text }) => ({
        id: commentId,
        by: await reader.nameOf(by),
        text: await reader.read(text),
      })),
    ),
  };
}
