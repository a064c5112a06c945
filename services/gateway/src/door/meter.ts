import { randomUUID } from 'node:crypto';
import { CountCall, EndCall, spenderOf, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { KeyedQueue, logger, messageOf } from '#platform';
import { estimateTokens, Tally } from './tally.js';

const log = logger('gateway');

/** Each turn's records are sent in order, and beside its answers rather than in their way. */
const records = new KeyedQueue();

function record(turn: Turn, send: () => Promise<unknown>): void {
  records.run(turn.id, send).catch((error: unknown) => {
    log.error({ turnId: turn.id }, `A model call's usage could not be recorded: ${messageOf(error)}`);
  });
}

/** Settles once all that this turn has used so far is in the log. */
export const usageRecorded = (turn: Turn): Promise<void> => records.run(turn.id, () => Promise.resolve());

/** Passes a model's answer on untouched, and records what it used. `requestBytes` is for when it does not say. */
export async function* metered(
  turn: Turn,
  { send }: Pick<Context, 'send'>,
  chunks: AsyncIterable<Uint8Array>,
  requestBytes = 0,
): AsyncIterable<Uint8Array> {
  const callId = randomUUID();
  const tokens = { input: estimateTokens(requestBytes), output: 0, cached: 0 };
  record(turn, () => send(new CountCall({ turnId: turn.id, spender: spenderOf(turn), callId, tokens })));
  const tally = new Tally(requestBytes);
  let whole = false;
  try {
    for await (const chunk of chunks) {
      tally.add(chunk);
      yield chunk;
    }
    whole = true;
  } finally {
    record(turn, () => send(new EndCall(turn.id, { callId, ...tally.finish({ whole }) }, `end-${callId}`)));
  }
}
