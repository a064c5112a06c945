import { DeleteProject, FindDeletedProject, FindWorkspace, RecordProjectDeletion, Refusal } from '#contracts';
import { handler } from '#eventing';
import { project } from './project.js';
import { projectOfMember } from './project.queries.js';

export const deletionProviders = [
  handler(DeleteProject, async ({ data: { projectId, by } }, context) => {
    const { send, store } = context;
    if ((await store.load(project, projectId))?.deletedBy === by) return {};
    const { workspaceId, name, repo, channel } = await projectOfMember(projectId, by, context);
    if ((await send(new FindWorkspace({ id: workspaceId })))?.owner !== by) {
      throw new Refusal('not-the-owner', "Only the workspace's owner can delete a project.");
    }
    await store.run(project, new RecordProjectDeletion(projectId, { by, workspaceId, name, repo, channel }));
    return {};
  }),

  handler(FindDeletedProject, async ({ data: { id } }, { store }) => {
    const state = await store.load(project, id);
    return state?.deletedBy ? { name: state.name } : undefined;
  }),
];
