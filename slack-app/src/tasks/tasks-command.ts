import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { FindJobQueue, FindPerson, ListProjects, PageTasks, parseOrRefuse, unknownProject } from '#contracts';
import type { ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { TASK_PAGES, taskListCard, taskListModal, TASKS_A_PAGE, type TaskPage } from '../cards/task-list.js';
import { LISTING, listingOf } from '../commands/listing.js';
import type { TypedCommand } from '../commands/typed-command.js';
import type { Controls, Press } from '../controls/controls.js';
import { linkToPost } from '../home/link.js';
import { taskCardId } from './task-cards.js';

const Turned = z.tuple([z.string(), z.enum(['all', 'open']), z.coerce.number().int().min(0)]);

/** `own` are the reader's projects, which is all that they are ever shown. */
async function pageOf(
  own: ProjectView[],
  { projectId, withClosed, page }: Pick<TaskPage, 'projectId' | 'withClosed' | 'page'>,
  context: Context,
): Promise<TaskPage> {
  const projectIds = own.map(({ id }) => id).filter((id) => !projectId || id === projectId);
  if (!projectIds.length) throw unknownProject();
  const found = await context.send(new PageTasks({ projectIds, withClosed, page, size: TASKS_A_PAGE }));
  const tasks = found.tasks.map(async (task) => ({
    ...task,
    project: own.find(({ id }) => id === task.projectId)?.name ?? '',
    // By name, since a mention would ping everyone on the list.
    holder: (await context.send(new FindPerson({ id: task.requester })))?.name,
    link: await linkToPost(taskCardId(task), context),
    place: (await context.send(new FindJobQueue({ projectId: task.projectId }))).waiting.indexOf(task.id) + 1,
  }));
  return { ...found, projectId, withClosed, tasks: await Promise.all(tasks) };
}

export const tasksCommand: TypedCommand = {
  word: 'tasks',
  needsMention: true,
  argument: LISTING,
  help: "Lists the open tasks of this channel's project, or in a direct message of all your projects.",
  async run(invocation, context) {
    const { own, project, all: withClosed } = await listingOf(invocation, context);
    return taskListCard(await pageOf(own, { projectId: project?.id, withClosed, page: 0 }, context));
  },
};

async function turnPage({ user, value }: Press, context: Context): Promise<ModalView> {
  const [projectId, which, page] = parseOrRefuse(Turned, value.split(':'), 'page');
  const own = await context.send(new ListProjects({ personId: user }));
  return taskListModal(await pageOf(own, { projectId, withClosed: which === 'all', page }, context));
}

export const taskPageButtons: Controls['buttons'] = { [TASK_PAGES.previous]: turnPage, [TASK_PAGES.next]: turnPage };
