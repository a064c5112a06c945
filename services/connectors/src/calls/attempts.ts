import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { BeginConnectorCall, CallAnswer, EndConnectorCall, Refusal, type ConnectorCall } from '#contracts';
import { Live, type Context } from '#eventing';
import { LOST } from './answers.js';
import { calls } from './calls.js';

const LOOK_EVERY_MS = 250;
const ASK_MS = 2000;
/** Longer than any call takes. */
export const LONGEST_CALL_MS = 120_000;

export const streamOf = ({ id, run }: Pick<ConnectorCall, 'id' | 'run'>): string => (run.kind === 'turn' ? run.id : id);

export const ownerOf = ({ botId, projectId, workspaceId }: ConnectorCall): string => botId ?? projectId ?? workspaceId;
const keptId = ({ id }: ConnectorCall): string => `call-answer-${id}`;
const subjectOf = ({ id }: ConnectorCall): string => `calls.sending.${id}`;

/** Records the call, and only then makes it. Gives nothing when another attempt has recorded it first. */
export async function attempt(
  call: ConnectorCall,
  make: () => Promise<CallAnswer>,
  { store, texts, get }: Context,
): Promise<CallAnswer | undefined> {
  // Before the record, so that whoever finds the record can tell whether its maker lives.
  const stopAnswering = get(Live).listen(subjectOf(call), z.unknown(), () => true);
  try {
    // An id of its own, since the first attempt's receipt would let a second one send the call again.
    await store.run(calls, new BeginConnectorCall(streamOf(call), call, randomUUID()));
    const answer = await make();
    if (call.isChange) await texts.put(ownerOf(call), keptId(call), JSON.stringify(answer));
    await store.run(calls, ending(call, answer));
    return answer;
  } catch (error) {
    if (error instanceof Refusal && error.code === 'already-begun') return undefined;
    throw error;
  } finally {
    stopAnswering();
  }
}

export const ending = (call: ConnectorCall, { outcome }: CallAnswer): EndConnectorCall =>
  new EndConnectorCall(streamOf(call), { id: call.id, outcome }, `end-${call.id}-${outcome}`);

/** What came of a change that an earlier attempt recorded. It waits while that attempt lives, and never sends. */
export async function earlierAnswer(call: ConnectorCall, { store, texts, get }: Context): Promise<CallAnswer> {
  const isOnItsWay = (): Promise<boolean | undefined> =>
    get(Live)
      .request(subjectOf(call), {}, z.boolean(), ASK_MS)
      .catch(() => true);
  const deadline = Date.now() + LONGEST_CALL_MS;
  while (Date.now() < deadline && (await isOnItsWay())) await delay(LOOK_EVERY_MS);

  const kept = await texts.find(`${ownerOf(call)}.${keptId(call)}`);
  const answer = kept ? CallAnswer.parse(JSON.parse(kept)) : LOST;
  await store.run(calls, ending(call, answer));
  return answer;
}
