import { endTurn, FindDeletedProject, PROJECT_DELETED, RetireComputer, type Message, type Turn } from '#contracts';
import { reactor, type Context } from '#eventing';
import { purge } from '../bot/wind-down.js';
import { lane } from '../lane/lane.js';
import { ProjectComputerRow, ProjectRows } from './project.rows.js';

export const ENDED_WITH_PROJECT = { status: 'stopped', reason: PROJECT_DELETED } as const;

async function ordersToDelete(projectId: string, { get, store }: Context): Promise<Message[]> {
  const computers = await (await get(ProjectRows).current()).findBy(ProjectComputerRow, { projectId });
  const orders: Message[] = [];
  for (const { id, laneId } of computers.filter(({ status }) => status !== 'removed')) {
    const { running, waiting = [] } = (await store.load(lane, laneId)) ?? {};
    // The running one goes last, since its end lets the next start.
    const turns = [...waiting, ...(running ? [running] : [])];
    orders.push(...turns.map(({ turn }) => endTurn(turn, ENDED_WITH_PROJECT)));
    orders.push(new RetireComputer(id, { keepDisk: false }));
  }
  return orders;
}

/** Says whether the project is deleted. */
async function purgeIfDeleted(projectId: string, context: Context): Promise<boolean> {
  if (!(await context.send(new FindDeletedProject({ id: projectId })))) return false;
  await purge(projectId, context);
  return true;
}

const turnAway = (turn: Turn): Message[] => [
  endTurn(turn, ENDED_WITH_PROJECT),
  new RetireComputer(turn.computerId, { keepDisk: false }),
];

export const windDownDeletedProjects = reactor('wind-down-deleted-projects', {
  'project.tasks-closed': async ({ streamId }, context) => {
    await purge(streamId, context);
    return ordersToDelete(streamId, context);
  },

  // It was already on its way.
  'lane.turn-queued': async ({ data: { turn } }, context) =>
    turn.agent.kind !== 'bot' && (await purgeIfDeleted(turn.agent.projectId, context)) ? turnAway(turn) : [],

  // Until its computer is gone, an agent can still add to a transcript.
  'computer.removed': async ({ streamId: id }, context) => {
    const computer = await (await context.get(ProjectRows).current()).findOneBy(ProjectComputerRow, { id });
    if (computer) await purgeIfDeleted(computer.projectId, context);
  },
});
