import { reactor, timer, type Context, type Recorded } from '#eventing';
import { AgentsRows, WaitingTurnRow } from '../agents.rows.js';
import { NO_SLOTS, SLOTS, slots } from '../slots/slots.js';
import { Dispatcher } from './dispatcher.js';

const SWEEP_MS = 10_000;

const advanceItsLane = ({ streamId }: Recorded, { get }: Context): Promise<void> => get(Dispatcher).advance(streamId);

async function advanceAll(lanes: { laneId: string }[], { get }: Context): Promise<void> {
  for (const laneId of new Set(lanes.map(({ laneId }) => laneId))) await get(Dispatcher).advance(laneId);
}

async function advancePaused(context: Context): Promise<void> {
  const rows = await context.get(AgentsRows).current();
  await advanceAll(await rows.find(WaitingTurnRow, { where: { paused: true }, order: { since: 'ASC' } }), context);
}

export const advanceLanes = reactor('advance-lanes', {
  'lane.turn-queued': advanceItsLane,
  'lane.turn-paused': advanceItsLane,
  'lane.turn-resumed': advanceItsLane,
  'lane.turn-steered': advanceItsLane,
  'lane.turn-ended': advanceItsLane,
  'slots.granted': ({ data }, context) => advanceAll([data], context),
  'caps.changed': (_event, context) => advancePaused(context),
  'caps.raised': (_event, context) => advancePaused(context),
});

/** For what no event announces: a new day, and a new number of slots. */
export const sweepLanes = timer('sweep-lanes', SWEEP_MS, async (_now, context) => {
  const { holding, waiting } = (await context.store.load(slots, SLOTS)) ?? NO_SLOTS;
  await advanceAll([...holding, ...waiting.slice(0, 1)], context);
  await advancePaused(context);
});
