import { ListNeedyTasks, ListProjects, ListTasks, type TaskSummary } from '#contracts';
import type { Context } from '#eventing';
import { needyTaskRow, taskRow, type ListedTask } from '../cards/task-rows.js';
import { linkToPost } from '../home/link.js';
import type { HomeList, Rows } from '../home/list.js';
import { taskCardId } from './task-cards.js';

/** Leaves out the tasks of projects that the person has left. */
async function visible<T extends TaskSummary>(
  tasks: T[],
  user: string,
  context: Context,
): Promise<(() => Promise<T & ListedTask>)[]> {
  const projects = await context.send(new ListProjects({ personId: user }));
  return tasks.flatMap((task) => {
    const project = projects.find(({ id }) => id === task.projectId)?.name;
    return project ? [async () => ({ ...task, project, link: await linkToPost(taskCardId(task), context) })] : [];
  });
}

export const latestTasks: HomeList = {
  id: 'tasks',
  title: 'Your latest tasks',
  empty: 'You have not asked for anything yet.',
  async rows(user, context) {
    const tasks = await visible(await context.send(new ListTasks({ requester: user })), user, context);
    return tasks.map((listed) => async () => taskRow(await listed()));
  },
};

export const needyTasks: Rows = async (user, context) => {
  const needy = await context.send(new ListNeedyTasks({ requester: user, now: new Date().toISOString() }));
  return (await visible(needy, user, context)).map((listed) => async () => needyTaskRow(await listed()));
};
