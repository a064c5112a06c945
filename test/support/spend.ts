import { randomUUID } from 'node:crypto';
import { CountCall, EndCall, spenderOf, type Turn } from '#contracts';

/** Records one model call of a turn, as the gateway would. */
export async function spend(send, turn: Turn, input: number, output = 0) {
  const callId = randomUUID();
  const guess = { input: 1, output: 0, cached: 0 };
  await send(new CountCall({ turnId: turn.id, spender: spenderOf(turn), callId, tokens: guess }));
  await send(new EndCall(turn.id, { callId, tokens: { input, output, cached: 0 }, estimated: false }));
}
