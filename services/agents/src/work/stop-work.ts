import { EndBackgroundCommand, endTurn, idFrom, OrderStop, Refusal, StopWork, WithdrawApproval } from '#contracts';
import type { Stop } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { leaveNews } from '../news/news.js';
import { findWork } from './find-work.js';
import { newsOf, stop, stopsFor } from './stop.js';

const NOT_YOURS = 'What runs here was asked for by someone else, and only they can stop it.';

const withdraw = (cardId: string): WithdrawApproval =>
  new WithdrawApproval(cardId, { reason: 'The work was stopped.', quiet: true }, 'withdraw-for-stop');

async function carryOut(order: Stop, context: Context): Promise<void> {
  const { turn, runningId, waitingIds, cardIds, commandIds } = order;
  const { send } = context;
  await leaveNews(
    turn,
    idFrom('stop', runningId ?? '', ...waitingIds, ...cardIds, ...commandIds),
    newsOf(order),
    context,
  );
  for (const id of commandIds) await send(new EndBackgroundCommand(id, { how: 'stopped' }, 'end-for-stop'));
  // Last to first, since the end of one lets the next start. Then the cards, whose outcome would let a turn go on.
  for (const id of [...waitingIds.toReversed(), ...(runningId ? [runningId] : [])]) {
    await send(endTurn({ ...turn, id }, { status: 'stopped', by: turn.requester }));
  }
  for (const id of cardIds) await send(withdraw(id));
}

/** Carried out here so that the person's next message finds it done. The reactor mends what a crash left. */
export const stopWork = handler(StopWork, async ({ data: { id, ...scope } }, context) => {
  const work = await findWork(scope, context);
  const stops = stopsFor(work);
  if (!stops.length && work.others.length) throw new Refusal('not-yours', NOT_YOURS);
  for (const order of stops) {
    const { events } = await context.store.run(stop, new OrderStop(order.turn.conversationId, order, id));
    // As first stored, so that a press which Slack delivers again leaves later work alone.
    await carryOut(OrderStop.schema.parse(events[0]?.data), context);
  }
  return { conversations: stops.length };
});

export const wasStopped = async ({ id, conversationId }: Stop['turn'], { store }: Context): Promise<boolean> =>
  (await store.load(stop, conversationId))?.runningId === id;

export const carryOutStops = reactor('carry-out-stops', {
  'stop.ordered': ({ data }, context) => carryOut(data, context),
  // These two can arrive just after the stop of their turn.
  'approval.requested': async ({ streamId, data }, context) =>
    (await wasStopped(data.turn, context)) ? [withdraw(streamId)] : [],
  'background.started': async ({ streamId, data }, context) =>
    (await wasStopped(data.turn, context)) ? [new EndBackgroundCommand(streamId, { how: 'stopped' })] : [],
});
