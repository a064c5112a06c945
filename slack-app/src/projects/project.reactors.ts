import { FindProject, FindProjectOfComputer, FindTask, FindWorkspace, idFrom } from '#contracts';
import { UnbindProject, type Turn } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import type { Card } from '../cards/blocks.js';
import { boundNews, cannotPostNews, deletedNews, unboundNews } from '../cards/projects.js';
import { Places } from '../home/place.js';
import { Redraws } from '../home/redraws.js';
import { Outbox, type Posted } from '../outbox/outbox.js';

const say = (eventId: string, channel: string, person: string, card: Card, { get }: Context): Promise<Posted> =>
  get(Outbox).postOnce(idFrom('project-news', eventId), { channel, person }, card);

const tellChannels = reactor('tell-channels-of-projects', {
  'registry.bound': async ({ id, data }, context) => {
    const { projectId, channel, by } = data;
    const project = await context.send(new FindProject({ id: projectId }));
    if (!project) return [];
    const { to } = await say(id, channel, by, boundNews(project, by), context);
    if (to.channel === channel) return [];
    // It went to their DM. Slack tells of a limit on who may post only when one tries.
    await context.get(Outbox).show(idFrom('project-news', id), to, cannotPostNews(project, channel));
    return [new UnbindProject(data)];
  },

  'registry.unbound': async ({ id, data: { projectId, channel, by, replaced } }, context) => {
    const project = await context.send(new FindProject({ id: projectId }));
    if (!project) return;
    const { to } = await say(id, channel, by, unboundNews(project, by, replaced), context);
    // "This channel" means nothing in a DM.
    if (to.channel !== channel) await context.get(Outbox).remove(idFrom('project-news', id));
  },

  'project.deleted': async ({ id, data }, context) => {
    if (data.channel) await say(id, data.channel, data.by, deletedNews(data, data.by), context);
  },
});

async function redrawFor(workspaceId: string, { send, get }: Context): Promise<void> {
  for (const member of (await send(new FindWorkspace({ id: workspaceId })))?.members ?? []) {
    if ((await get(Places).find(member))?.tab === 'projects') get(Redraws).request(member);
  }
}

async function redraw(id: string | undefined, context: Context): Promise<void> {
  const project = id ? await context.send(new FindProject({ id })) : undefined;
  if (project) await redrawFor(project.workspaceId, context);
}

const forBinding = ({ data }: { data: { projectId: string } }, context: Context): Promise<void> =>
  redraw(data.projectId, context);
const forTurn = ({ data: { turn } }: { data: { turn: Turn } }, context: Context): Promise<void> =>
  redraw(turn.agent.kind === 'bot' ? undefined : turn.agent.projectId, context);
const forTask = async ({ streamId: id }: Recorded, context: Context): Promise<void> =>
  redraw((await context.send(new FindTask({ id })))?.projectId, context);
const forComputer = async ({ streamId: computerId }: Recorded, context: Context): Promise<void> =>
  redraw(await context.send(new FindProjectOfComputer({ computerId })), context);

/** A row changes for every member, whoever asked for the work. */
const redrawProjects = reactor('redraw-project-rows', {
  'project.created': ({ data }, context) => redrawFor(data.workspaceId, context),
  'project.deleted': ({ data }, context) => redrawFor(data.workspaceId, context),
  'registry.bound': forBinding,
  'registry.unbound': forBinding,
  'lane.turn-started': forTurn,
  'lane.turn-ended': forTurn,
  'task.opened': forTask,
  'task.status-changed': forTask,
  'computer.started': forComputer,
  'computer.start-failed': forComputer,
  'computer.stopped': forComputer,
  'computer.removed': forComputer,
});

export const projectProviders = [tellChannels, redrawProjects];
