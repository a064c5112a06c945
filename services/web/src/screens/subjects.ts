import { botComputer, FindBot, FindProject, FindTask, ListStartedTurns, seatOf, STAGE_LABELS } from '#contracts';
import { isClosed, isPrivate, type PersonView, type TaskView, type TurnScope } from '#contracts';
import type { Context } from '#eventing';
import type { Heading } from './messages.js';

export type Watched = Omit<Heading, 'viewer'> & { turns: TurnScope; task?: TaskView; botId?: string };

export type FindWatched = (id: string, person: PersonView, context: Context) => Promise<Watched | undefined>;

export const findBot: FindWatched = async (id, person, { send }) => {
  const bot = await send(new FindBot({ id }));
  if (!bot || bot.deleted || bot.owner !== person.id) return undefined;
  const computerId = botComputer(id);
  return {
    title: bot.name,
    about: 'Your bot',
    agent: bot.name,
    computerId,
    upcoming: false,
    turns: { computerId },
    botId: id,
  };
};

/** Others may read a bot's thread in a channel, but its screen and its tools' output are still the owner's. */
export const findConversation: FindWatched = async (conversationId, person, context) => {
  const turns = { conversationId };
  const turn = (await context.send(new ListStartedTurns({ of: turns, limit: 1 })))[0]?.turn;
  if (turn?.agent.kind !== 'bot') return undefined;
  const bot = await findBot(turn.agent.botId, person, context);
  const about = isPrivate(turn) ? 'A thread with your bot' : 'A thread in a channel, on a computer of its own';
  return bot && { ...bot, about, computerId: turn.computerId, turns };
};

/** A task has one job at a time, so the screen is its latest job's. */
export const findTask: FindWatched = async (id, person, { send }) => {
  const task = await send(new FindTask({ id }));
  const project = task && (await send(new FindProject({ id: task.projectId })));
  if (!task || !project || !person.workspaceIds.includes(project.workspaceId)) return undefined;
  const job = task.jobs.at(-1);
  return {
    title: task.title,
    about: `${project.name} #${task.number} · ${STAGE_LABELS[task.stage]}`,
    agent: `The ${job?.kind ?? 'engineer'}`,
    computerId: job && seatOf(id, job),
    upcoming: job ? ['queued', 'working', 'waiting'].includes(job.status) : !isClosed(task.status),
    turns: { taskId: id },
    task,
  };
};
