import type { ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { PACE } from '../replies/live-lines.js';
import { tellAuthor } from './tell-author.js';

const log = logger('slack');

const STARTING = 'I am still starting up. I have your message and will answer, so there is no need to send it again.';

/** Tells a message's author when passing it on is slow, as it is while another service starts. */
export async function withWakingNotice<T>(message: ReceivedMessage, context: Context, work: Promise<T>): Promise<T> {
  const slow = setTimeout(() => {
    tellAuthor(message, 'starting', STARTING, context).catch((error: unknown) => log.info(messageOf(error)));
  }, PACE.startingMs).unref();
  return work.finally(() => clearTimeout(slow));
}
