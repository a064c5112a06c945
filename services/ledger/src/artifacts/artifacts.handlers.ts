import { AddArtifact, CommentOnArtifact, FindArtifact, idFrom, ListArtifacts, PROJECT_DELETED } from '#contracts';
import { RecordArtifact, RecordArtifactComment, Refusal, type Artifact } from '#contracts';
import { handler, type Context } from '#eventing';
import { project } from '../project/project.js';
import { projectOfMember } from '../project/project.queries.js';
import { loadTask } from '../task/load-task.js';
import { artifacts, unknownArtifact } from './artifacts.js';

export const findArtifact = async (planId: string, id: string, { store }: Context): Promise<Artifact | undefined> =>
  (await store.load(artifacts, planId))?.find(({ artifactId }) => artifactId === id);

const isDeleted = async (projectId: string, { store }: Context): Promise<boolean> =>
  (await store.load(project, projectId))?.deletedBy !== undefined;

export const artifactProviders = [
  handler(AddArtifact, async ({ data: { planId, ...artifact } }, context) => {
    const { projectId, step } = await loadTask(artifact.taskId, context);
    if (step?.planId !== planId || step.stepId !== artifact.stepId) {
      throw new Refusal('not-this-step', 'That task is not an attempt at that step.');
    }
    // Its bytes are stored by now. So either the project's purge will find them, or the sender is told to delete them.
    if (await isDeleted(projectId, context)) throw new Refusal('project-deleted', PROJECT_DELETED);
    await context.store.run(artifacts, new RecordArtifact(planId, artifact, `add-${artifact.artifactId}`));
    return {};
  }),

  handler(CommentOnArtifact, async ({ data: { planId, artifactId, commentId, by, text: words } }, context) => {
    const { store, texts } = context;
    const artifact = await findArtifact(planId, artifactId, context);
    if (!artifact) throw unknownArtifact();
    const { projectId } = await loadTask(artifact.taskId, context);
    await projectOfMember(projectId, by, context);
    const id = idFrom('artifact-comment', planId, artifactId, commentId);
    const text = await texts.put(projectId, id, words);
    try {
      if (await isDeleted(projectId, context)) throw new Refusal('project-deleted', PROJECT_DELETED);
      await store.run(artifacts, new RecordArtifactComment(planId, { artifactId, commentId, by, text }, id));
    } catch (error) {
      if (error instanceof Refusal) await texts.delete(text);
      throw error;
    }
    return {};
  }),

  handler(ListArtifacts, async ({ data: { planId, stepIds } }, { store }) =>
    ((await store.load(artifacts, planId)) ?? []).filter(({ stepId }) => stepIds?.includes(stepId) ?? true),
  ),

  handler(FindArtifact, ({ data: { planId, artifactId } }, context) => findArtifact(planId, artifactId, context)),
];
