import { Refusal, type SettleApproval } from '#contracts';
import { clip } from '#platform';

export type Result = SettleApproval['data'];

/** A refusal is a result. Anything else is thrown on to be tried again, as are bad credentials, which get mended. */
export function failureFrom(error: unknown): Result {
  if (!(error instanceof Refusal) || error.code === 'github-credentials') throw error;
  return { succeeded: false, summary: clip(error.message, 2000) };
}
