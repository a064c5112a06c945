import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { FindTask, Id, IsOutsider, ListProjects, parseOrRefuse, ReadTaskHistory, Refusal } from '#contracts';
import type { ProjectView, TaskView } from '#contracts';
import type { Context } from '#eventing';
import { ENTRIES_A_PAGE, HISTORY_PAGES, historyCard, historyModal, type HistoryPage } from '../cards/history.js';
import { HOW_TO_ADD } from '../cards/projects.js';
import type { Invocation, TypedCommand } from '../commands/typed-command.js';
import type { Controls, Press } from '../controls/controls.js';
import { Whispers } from '../inbox/whispers.js';
import { Directory } from '../people/directory.js';
import { projectNamed } from '../projects/project-words.js';
import { taskNamedIn, WHY_WORDS } from './why-words.js';

const MOST_OFFERED = 10;
const Turned = z.tuple([Id, z.coerce.number().int().min(0).max(1e6)]);

async function pageOf(taskId: string, page: number, reader: string, { send, get }: Context): Promise<HistoryPage> {
  const history = await send(new ReadTaskHistory({ taskId, skip: page * ENTRIES_A_PAGE, take: ENTRIES_A_PAGE }));
  if (await send(new IsOutsider({ projectId: history.task.projectId, personId: reader }))) {
    throw new Refusal('unknown-task', 'There is no such task.');
  }
  return { ...history, page, timeZone: (await get(Directory).profile(reader)).timeZone ?? 'UTC' };
}

/** The project that is named, or the thread's, or the channel's. With none of those, any of the author's. */
async function projectsMeant(
  name: string | undefined,
  { author, thread }: Invocation['message'],
  { send }: Context,
): Promise<ProjectView[]> {
  const own = await send(new ListProjects({ personId: author }));
  if (!own.length) throw new Refusal('unknown-project', `You have no projects. ${HOW_TO_ADD}`);
  if (name) return [projectNamed(name, own)];
  const ofThread = (await send(new FindTask({ thread })))?.projectId;
  const here = own.find(({ id }) => id === ofThread) ?? own.find(({ channel }) => channel === thread.channel);
  return here ? [here] : own;
}

async function taskMeant({ argument, message }: Invocation, context: Context): Promise<[TaskView, ProjectView]> {
  const { project: name, number } = taskNamedIn(argument);
  const projects = await projectsMeant(name, message, context);
  const found: [TaskView, ProjectView][] = [];
  for (const project of projects) {
    const task = await context.send(new FindTask({ projectId: project.id, number }));
    if (task) found.push([task, project]);
  }
  const [match, rival] = found;
  if (match && !rival) return match;
  if (rival) {
    const choices = found.slice(0, MOST_OFFERED).map(([, project]) => {
      const isShared = projects.some((other) => other !== project && other.name === project.name);
      return `\`why ${isShared ? project.repo : project.name}#${number}\``;
    });
    throw new Refusal(
      'ambiguous-task',
      `Several of your projects have a task #${number}. Send ${choices.join(' or ')}.`,
    );
  }
  const lack = projects.length > 1 ? 'None of your projects has a' : `${projects[0]?.name} has no`;
  throw new Refusal('unknown-task', `${lack} task #${number}. \`tasks all\` lists the tasks with their numbers.`);
}

export const why: TypedCommand = {
  ...WHY_WORDS,
  help: "Shows a task's whole history: who did what, when, and what led to it.",
  async run(invocation, context) {
    const { id, message } = invocation;
    const [task, project] = await taskMeant(invocation, context);
    const card = historyCard(await pageOf(task.id, 0, message.author, context));
    if (message.direct || project.channel === message.thread.channel) return card;
    // Whoever else reads this channel has no part in that project.
    await context.get(Whispers).sendOnce(id, message, card);
    return undefined;
  },
};

async function turnPage({ user, value }: Press, context: Context): Promise<ModalView> {
  const [taskId, page] = parseOrRefuse(Turned, value.split(':'), 'page');
  return historyModal(await pageOf(taskId, page, user, context));
}

export const historyControls: Controls = {
  buttons: Object.fromEntries(Object.values(HISTORY_PAGES).map((action) => [action, turnPage])),
};
