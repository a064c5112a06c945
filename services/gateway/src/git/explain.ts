import { Refusal } from '#contracts';
import { logger, messageOf } from '#platform';

const log = logger('git');

/** What an agent is told of an error. Only the log gets a failure's details, which name the host's paths. */
export function explain(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  log.warn(messageOf(error));
  return 'GitHub or the gateway failed to answer. Try again in a moment.';
}
