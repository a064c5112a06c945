import type { Ending } from '#worker-protocol';
import { head } from '../text.js';

export const failed = (reason: string): Ending => ({ status: 'failed', reason });

export const RUNTIME_DIED: Ending = { ...failed("The agent's runtime stopped unexpectedly."), crashed: true };

export const stalled = (seconds: number): Ending =>
  failed(`The agent stalled: nothing came from it or its model for ${seconds} seconds.`);

export function modelFailure({ statusCode, message }: { statusCode?: number; message: string }): Ending {
  // The runtime puts an account of its retries before the cause.
  const cause = message.replace(/^.*Last error: (\d{3} )?/s, '');
  const detail = head(cause.replace(/\s+/g, ' ').trim(), 400);
  if (statusCode === 401 || statusCode === 403) {
    return failed(`The model's provider refused the key (HTTP ${statusCode}). Check ADJUTANT_MODEL_KEY.`);
  }
  if (statusCode === 402)
    return failed("The model's provider wants payment (HTTP 402): its credit or quota is used up.");
  // The limit may be the provider's or the gateway's, and only the detail says which.
  if (statusCode === 429) return failed(`Model calls are being limited (HTTP 429), so try again in a while: ${detail}`);
  return failed(`The model call failed${statusCode ? ` (HTTP ${statusCode})` : ''}: ${detail}`);
}
