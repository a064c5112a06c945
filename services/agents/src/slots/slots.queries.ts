import { CountTurns, FindPlaceInQueue, ListQueuedTurns, type Turn } from '#contracts';
import { handler, type Context } from '#eventing';
import { Settings } from '#platform';
import { AgentsRows, RunningTurnRow, WaitingTurnRow } from '../agents.rows.js';
import { NO_SLOTS, SLOTS, slots } from './slots.js';

const queued = async ({ store }: Context): Promise<Turn[]> =>
  ((await store.load(slots, SLOTS)) ?? NO_SLOTS).waiting.map(({ turn }) => turn);

export const slotsQueries = [
  handler(FindPlaceInQueue, async ({ data: { turnId } }, context) => {
    const ahead = (await queued(context)).findIndex(({ id }) => id === turnId);
    return ahead < 0 ? undefined : ahead;
  }),

  handler(ListQueuedTurns, async ({ data: { first } }, context) => (await queued(context)).slice(0, first)),

  handler(CountTurns, async (_query, { get }) => {
    const rows = await get(AgentsRows).current();
    return {
      limit: get(Settings).turnsAtOnce,
      running: await rows.count(RunningTurnRow),
      waiting: await rows.countBy(WaitingTurnRow, { paused: false }),
      paused: await rows.countBy(WaitingTurnRow, { paused: true }),
    };
  }),
];
