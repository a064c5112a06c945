import { botComputer, ClearTimetable, FinishRun, EndTurn, FindApproval, laneOf, ListUncollected } from '#contracts';
import { MoveRun, OpenConversation, OpenRunThread, queueTurn, Refusal, WithdrawApproval } from '#contracts';
import type { Message, Routine, Run, Thread, Turn, TurnOutcome } from '#contracts';
import { reactor, type Context } from '#eventing';
import { conversation, conversationIn } from '../conversation/conversation.js';
import { runPrompt } from './run-prompt.js';
import { timetable } from './timetable.js';

const DELETED = 'The routine was deleted.';

export const endRunTurn = ({ id, laneId }: { id: string; laneId: string }, outcome: TurnOutcome): EndTurn =>
  new EndTurn(laneId, { turnId: id, outcome }, `end-${id}`);

const find = async (botId: string, id: string, { store }: Context): Promise<Routine | undefined> =>
  (await store.load(timetable, botId))?.find(({ routineId }) => routineId === id);

type Place = { thread: Thread; conversationId: string; computerId: string };

/** Each run of a routine is a conversation, in which its owner can reply. A check keeps one session of its own. */
async function placeOf(
  botId: string,
  { routineId, owner, origin }: Routine,
  run: Run,
  { send, store }: Context,
): Promise<Place> {
  if (origin) return { ...origin, conversationId: `check-${routineId}` };
  const thread = await send(new OpenRunThread({ routineId, run }));
  const [conversationId, computerId] = [conversationIn(thread), botComputer(botId)];
  await store.run(
    conversation,
    new OpenConversation(conversationId, { agent: { kind: 'bot', botId }, owner, computerId }),
  );
  return { thread, conversationId, computerId };
}

async function launch(botId: string, routine: Routine, run: Run, context: Context): Promise<void> {
  const { send, texts } = context;
  const { thread, conversationId, computerId } = await placeOf(botId, routine, run, context);
  const [name, prompt] = await Promise.all([texts.read(routine.name), texts.read(routine.prompt)]);
  await send(
    queueTurn({
      id: run.id,
      conversationId,
      agent: { kind: 'bot', botId },
      computerId,
      requester: routine.owner,
      prompt: await texts.put(botId, run.id, runPrompt({ ...routine, name, prompt }, run)),
      audience: { kind: 'thread', ...thread },
      routine: { id: routine.routineId, runId: run.id, quiet: Boolean(routine.origin) },
    }),
  );
}

export const launchRuns = reactor('launch-routine-runs', {
  'timetable.run-begun': async ({ streamId: botId, data: { routineId, run } }, context) => {
    const routine = await find(botId, routineId, context);
    if (routine?.run?.id !== run.id) return;
    await launch(botId, routine, run, context).catch(async (error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      const outcome = { status: 'failed', reason: error.message, at: new Date().toISOString() } as const;
      await context.store.run(timetable, new FinishRun(botId, { routineId, runId: run.id, outcome }));
    });
  },

  'timetable.routine-removed': async ({ data: { turn } }, { send }) => {
    if (!turn) return [];
    const cards = await send(new ListUncollected({ turnId: turn.id }));
    const withdrawals = cards.map((id) => new WithdrawApproval(id, { reason: DELETED }));
    return [endRunTurn(turn, { status: 'stopped', reason: DELETED }), ...withdrawals];
  },

  'bot.deleted': async ({ streamId }, { store }) => void (await store.run(timetable, new ClearTimetable(streamId, {}))),
});

type Change = { stage: MoveRun['data']['stage'] } | Omit<FinishRun['data']['outcome'], 'at'>;

function changeAfter({ status, reason }: TurnOutcome): Change {
  if (status === 'parked' || status === 'paused') return { stage: status === 'parked' ? 'parked' : 'capped' };
  if (status === 'finished') return { status: 'succeeded' };
  return { status: status === 'stopped' ? 'stopped' : 'failed', reason };
}

/** Gives the order that stops a turn whose routine is gone. */
async function follow(turn: Turn, change: Change, at: string, context: Context): Promise<Message[]> {
  const { agent, routine } = turn;
  if (agent.kind !== 'bot' || !routine) return [];
  const address = { id: turn.id, laneId: laneOf(turn) };
  const ofRun = { routineId: routine.id, runId: routine.runId };
  await context.store.run(
    timetable,
    'stage' in change
      ? new MoveRun(agent.botId, { ...ofRun, ...change, turn: address, at })
      : new FinishRun(agent.botId, { ...ofRun, outcome: { ...change, at } }),
  );
  if (!('stage' in change) || (await find(agent.botId, routine.id, context))) return [];
  return [endRunTurn(address, { status: 'stopped', reason: DELETED })];
}

export const followRuns = reactor('follow-routine-runs', {
  'lane.turn-started': ({ time, data }, context) => follow(data.turn, { stage: 'running' }, time, context),
  'lane.turn-paused': ({ time, data }, context) => follow(data.turn, { stage: 'capped' }, time, context),
  'lane.turn-ended': ({ time, data }, context) => follow(data.turn, changeAfter(data.outcome), time, context),

  // A card that is withdrawn may bring no further turn, and its run would wait for ever.
  'approval.withdrawn': async ({ streamId: id, time, data: { reason } }, context) => {
    const card = await context.send(new FindApproval({ id }));
    return card?.parked ? follow(card.turn, { status: 'stopped', reason }, time, context) : [];
  },
});
