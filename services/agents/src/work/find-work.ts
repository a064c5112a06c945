import { FindTask, isJob, ListOpenCards, threadOfTask, type Turn, type Work, type WorkScope } from '#contracts';
import type { Context } from '#eventing';
import { AgentsRows, RunningTurnRow, WaitingTurnRow } from '../agents.rows.js';
import { commandsWhere } from '../background/background.queries.js';
import { lane } from '../lane/lane.js';

async function isIn(
  { conversationId, channel, threadTs, botId }: WorkScope,
  turn: Turn,
  { send }: Context,
): Promise<boolean> {
  const { agent, audience } = turn;
  if (isJob(agent) || (botId && (agent.kind !== 'bot' || agent.botId !== botId))) return false;
  if (conversationId) return turn.conversationId === conversationId;
  // A coordinator's step of a task counts only in the task's own thread, where Slack shows it as working.
  if (audience.kind === 'task' && !threadTs) return false;
  const task = audience.kind === 'task' ? await send(new FindTask({ id: audience.taskId })) : undefined;
  const thread = audience.kind === 'thread' ? audience : task && threadOfTask(task);
  return (!channel || thread?.channel === channel) && (!threadTs || thread?.ts === threadTs);
}

async function openTurns({ get, store }: Context): Promise<Work['turns']> {
  const rows = await get(AgentsRows).current();
  // Waiting ones first, so that a turn which starts meanwhile is found twice rather than missed.
  const laneIds = new Set((await rows.find(WaitingTurnRow)).map(({ laneId }) => laneId));
  const running = await rows.find(RunningTurnRow, { order: { startedAt: 'ASC' } });
  const turns = new Map<string, Work['turns'][number]>();
  for (const state of await Promise.all([...laneIds].map((id) => store.load(lane, id)))) {
    if (state?.running) turns.set(state.running.turn.id, { turn: state.running.turn, state: 'running' });
    for (const { turn, paused } of state?.waiting ?? [])
      turns.set(turn.id, { turn, state: paused ? 'paused' : 'queued' });
  }
  for (const { turn, startedAt } of running) {
    turns.set(turn.id, { turn, state: 'running', startedAt: startedAt.toISOString() });
  }
  return [...turns.values()];
}

export async function findWork(scope: WorkScope, context: Context): Promise<Work> {
  const { by, conversationId, threadTs } = scope;
  async function within<T extends { turn: Turn }>(all: T[]): Promise<T[]> {
    const kept = await Promise.all(all.map(({ turn }) => isIn(scope, turn, context)));
    return all.filter((_, index) => kept[index]);
  }
  // Turns first, since one that ends meanwhile leaves its cards and commands behind.
  const turns = await within(await openTurns(context));
  const others = new Set(turns.map(({ turn }) => turn.requester).filter((requester) => requester !== by));
  return {
    turns: turns.filter(({ turn }) => turn.requester === by),
    cards: await within(await context.send(new ListOpenCards({ approver: by }))),
    commands: await within(await commandsWhere({ requester: by }, context)),
    others: (conversationId ?? threadTs) ? [...others] : [],
  };
}
