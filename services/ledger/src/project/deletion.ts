import { CloseWithProject, DeleteProject, FindDeletedProject, FindHandoff, FindWorkspace } from '#contracts';
import { RecordProjectDeletion, RecordTasksClosed, Refusal, StrikeProject } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { task } from '../task/task.js';
import { TaskRow } from '../task/task.rows.js';
import { project } from './project.js';
import { projectOfMember } from './project.queries.js';
import { REGISTRY, registry } from './registry.js';

async function closeTask(taskId: string, name: string, { send, store }: Context): Promise<void> {
  const origin = (await send(new FindHandoff({ taskId })))?.origin;
  const issue = origin?.kind === 'issue' ? origin : undefined;
  await store.run(task, new CloseWithProject(taskId, { project: name, issue }));
}

export const deletionProviders = [
  handler(DeleteProject, async ({ data: { projectId, by } }, context) => {
    const { send, store } = context;
    if ((await store.load(project, projectId))?.deletedBy === by) return {};
    const { workspaceId, name, repo, channel } = await projectOfMember(projectId, by, context);
    if ((await send(new FindWorkspace({ id: workspaceId })))?.owner !== by) {
      throw new Refusal('not-the-owner', "Only the workspace's owner can delete a project.");
    }
    await store.run(project, new RecordProjectDeletion(projectId, { by, workspaceId, name, repo, channel }));
    // Here as well as in the reactor, so that the repo can be added again at once.
    await store.run(registry, new StrikeProject(REGISTRY, { projectId, repo }));
    return {};
  }),

  handler(FindDeletedProject, async ({ data: { id } }, { store }) => {
    const state = await store.load(project, id);
    return state?.deletedBy ? { name: state.name } : undefined;
  }),

  reactor('close-tasks-of-deleted-projects', {
    'project.deleted': async ({ streamId: projectId, data: { name, repo } }, context) => {
      const { get, store } = context;
      await store.run(registry, new StrikeProject(REGISTRY, { projectId, repo }));
      const rows = await get(LedgerRows).current();
      const tasks = await rows.find(TaskRow, { select: { id: true }, where: { projectId }, order: { number: 'DESC' } });
      for (const { id } of tasks) await closeTask(id, name, context);
      await store.run(project, new RecordTasksClosed(projectId, {}));
    },

    // It may have had its number before the deletion.
    'task.opened': async ({ streamId, data: { projectId } }, context) => {
      const state = await context.store.load(project, projectId);
      if (!state?.deletedBy) return;
      await closeTask(streamId, state.name, context);
      await context.texts.purge(projectId);
    },
  }),
];
