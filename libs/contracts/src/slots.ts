import { z } from 'zod';
import { Id } from './ids.js';
import { command, event, query, type Message } from './message.js';
import { Turn } from './turn.js';

/** The turn at the front of a lane, and when it was queued. */
const wish = z.object({ turn: Turn, since: z.string() });
const lane = z.object({ laneId: Id, revision: z.number() });

export const SlotWish = lane.extend(wish.shape);
export type SlotWish = z.infer<typeof SlotWish>;

/** Says which turn of a lane needs a slot now, if any. A slot that it had for another turn is freed. */
export class SettleSlot extends command(
  'slots.settle',
  lane.extend({ wish: wish.optional(), limit: z.number().int().min(1) }),
) {}

/** `waited`: the turn was in the queue until now. */
const change = z.object({ laneId: Id, turnId: Id, taskId: Id.optional(), waited: z.boolean() });

export const SlotsEvent = z.discriminatedUnion('type', [
  event('slots.requested', SlotWish.extend({ waits: z.boolean() })),
  event('slots.granted', change),
  event('slots.released', change),
]);
export type SlotsEvent = z.infer<typeof SlotsEvent>;

/** How many turns are ahead of this one in the queue for a slot. Nothing if it is not in that queue. */
export class FindPlaceInQueue extends query('slots.place', z.object({ turnId: Id }), z.number().optional()) {}
/** The front of that queue. */
export class ListQueuedTurns extends query('slots.queue', z.object({ first: z.number().int() }), z.array(Turn)) {}

export const TurnCounts = z.object({ limit: z.number(), running: z.number(), waiting: z.number(), paused: z.number() });
export type TurnCounts = z.infer<typeof TurnCounts>;

/** `waiting` is for a slot or behind another turn. `paused` is at a daily cap, and leaves out jobs. */
export class CountTurns extends query('slots.count', z.object({}), TurnCounts) {}
export class CountPausedJobs extends query('task.count-paused-jobs', z.object({}), z.number()) {}

/** As an operator sees them: `paused` includes jobs. */
export async function countAllTurns(send: <R>(query: Message<R>) => Promise<R>): Promise<TurnCounts> {
  const [turns, pausedJobs] = await Promise.all([send(new CountTurns({})), send(new CountPausedJobs({}))]);
  return { ...turns, paused: turns.paused + pausedJobs };
}
