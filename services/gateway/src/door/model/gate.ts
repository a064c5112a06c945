import type { ServerResponse } from 'node:http';
import { CheckCaps, laneOf, PauseTurn, spenderOf, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { Denial } from '../http.js';
import { usageRecorded } from '../meter.js';

/** A call's cost is known only at its end, so this bounds how far a turn can pass a cap. */
export const MAX_CALLS_AT_ONCE = 8;

const openCalls = new Map<string, number>();

function countOpen({ id }: Turn, change: 1 | -1): void {
  const open = (openCalls.get(id) ?? 0) + change;
  if (open) openCalls.set(id, open);
  else openCalls.delete(id);
}

/** Comes before each model call. At a daily cap it pauses the turn, and the call is not made. */
export async function admitModelCall(turn: Turn, response: ServerResponse, { send }: Context): Promise<void> {
  if (response.closed) throw new Denial(400, 'The caller has hung up.');
  if ((openCalls.get(turn.id) ?? 0) >= MAX_CALLS_AT_ONCE) {
    throw new Denial(429, `A turn may make ${MAX_CALLS_AT_ONCE} model calls at once.`, { 'retry-after': '2' });
  }
  countOpen(turn, 1);
  response.once('close', () => countOpen(turn, -1));

  await usageRecorded(turn);
  const cap = await send(new CheckCaps(spenderOf(turn)));
  if (!cap) return;
  await send(new PauseTurn(laneOf(turn), { turn, cap, midTurn: true }, `pause-${turn.id}`));
  throw new Denial(402, 'A daily cap has been reached. This turn ends here, and its work goes on later.');
}
