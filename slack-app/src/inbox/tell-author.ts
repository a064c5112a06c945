import { idFrom } from '#contracts';
import type { Context } from '#eventing';
import { notice } from '../cards/notices.js';
import { Outbox } from '../outbox/outbox.js';
import { refusalOf } from '../slack/failures.js';
import { Whispers, type Written } from './whispers.js';

export const tellAuthor = (message: Written, topic: string, words: string, context: Context): Promise<void> =>
  tellOnce(idFrom(topic, message.thread.channel, message.ts), message, words, context);

export async function tellOnce(id: string, message: Written, words: string, context: Context): Promise<void> {
  const { thread, author } = message;
  if (!message.direct) return context.get(Whispers).sendOnce(id, message, words);
  const to = { channel: thread.channel, threadTs: thread.ts, person: author };
  await context.get(Outbox).postOnce(id, to, [notice(words)]);
}

/** Slack may not let the app write to a bot or to a deactivated account at all. */
export function unlessUnreachable(error: unknown): void {
  if (!refusalOf(error)) throw error;
}
