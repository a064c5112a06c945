import { EndTurn, GO_ON, ListSteers, PauseTurn, QueueTurn, TakeSteer, textOwnerOf, type Receipt } from '#contracts';
import { handler, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { Dispatcher } from './dispatcher.js';
import { GO_ON_TEXT, IDLE, lane } from './lane.js';
import { steersOf } from './steering.js';

const log = logger('lanes');

/** Advancing here only saves a reactor's delay. The reactor follows, so a failure here loses nothing. */
async function runAndAdvance(
  command: QueueTurn | PauseTurn | EndTurn | TakeSteer,
  { store, get }: Context,
): Promise<Receipt> {
  const receipt = await store.run(lane, command);
  await get(Dispatcher)
    .advance(command.streamId)
    .catch((error: unknown) => log.info({ laneId: command.streamId }, messageOf(error)));
  return receipt;
}

export const laneHandlers = [
  handler(QueueTurn, ({ streamId, data, id }, context) =>
    runAndAdvance(new QueueTurn(streamId, { ...data, since: new Date().toISOString() }, id), context),
  ),
  handler(PauseTurn, async (command, context) => {
    await context.texts.put(textOwnerOf(command.data.turn.agent), GO_ON_TEXT, GO_ON);
    return runAndAdvance(command, context);
  }),
  handler(EndTurn, runAndAdvance),
  handler(TakeSteer, runAndAdvance),
  handler(ListSteers, async ({ data }, { store }) =>
    steersOf((await store.load(lane, data.laneId)) ?? IDLE, data.turnId),
  ),
];
