import { CarryOnTask, FindDeletedProject, FindProject, FindWorkspace, IsOutsider, TakeOverTask } from '#contracts';
import { handler } from '#eventing';
import { projectOfMember } from '../project/project.queries.js';
import { loadTask } from '../task/load-task.js';
import { task } from '../task/task.js';

export const removalHandlers = [
  handler(IsOutsider, async ({ data: { projectId, personId } }, { send }) => {
    const project = await send(new FindProject({ id: projectId }));
    if (!project) return Boolean(await send(new FindDeletedProject({ id: projectId })));
    const workspace = await send(new FindWorkspace({ id: project.workspaceId }));
    return workspace !== undefined && !workspace.members.includes(personId);
  }),

  handler(CarryOnTask, async ({ data: { taskId, ...taker } }, context) => {
    await projectOfMember((await loadTask(taskId, context)).projectId, taker.requester, context);
    await context.store.run(task, new TakeOverTask(taskId, taker));
    return {};
  }),
];
