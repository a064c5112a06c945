import { z } from 'zod';
import type { Connection } from './connection.js';
import type { Live } from './live.js';
import { pause } from './signals.js';

const ANSWER_MS = 2000;
const ASK_AGAIN_MS = 250;
/** When a server of a cluster dies, its clients are nowhere for a moment, and their work goes on. */
const MOVING_MS = 5000;

export interface Question {
  subject: string;
  about?: string;
  /** How long a holder that is there may go without answering. Without it, silence means yes. */
  frozenMs?: number;
}

/** Asks whoever a bucket names as the holder of something. Once the signal aborts, the answer is yes. */
export async function stillHolds(
  { subject, about, frozenMs }: Question,
  { connection, live }: { connection: Connection; live: Live },
  signal: AbortSignal,
): Promise<boolean> {
  const askedAt = performance.now();
  let absentSince: number | undefined;
  while (!signal.aborted) {
    // On a cluster a question can go down with a server, so it is asked again.
    const waitMs = connection.isClustered ? ANSWER_MS : (frozenMs ?? ANSWER_MS);
    const answer = await live.request(subject, about, z.boolean(), waitMs).catch(() => 'silent' as const);
    if (typeof answer === 'boolean') return answer;
    if (answer === 'silent' && frozenMs === undefined) return true;
    const now = performance.now();
    absentSince = answer === 'silent' ? undefined : (absentSince ?? now);
    const isGone = absentSince !== undefined && now - absentSince >= (connection.isClustered ? MOVING_MS : 0);
    if (isGone || now - askedAt >= (frozenMs ?? Infinity)) return signal.aborted;
    await pause(ASK_AGAIN_MS, signal);
  }
  return true;
}
