import { idFrom } from '#contracts';
import type { Context } from '#eventing';
import { notice } from '../cards/notices.js';
import { Outbox } from '../outbox/outbox.js';
import { Whispers, type Written } from './whispers.js';

export async function tellAuthor(message: Written, topic: string, words: string, context: Context): Promise<void> {
  const { thread, ts, author } = message;
  const id = idFrom(topic, thread.channel, ts);
  if (!message.direct) return context.get(Whispers).sendOnce(id, message, words);
  const to = { channel: thread.channel, threadTs: thread.ts, person: author };
  await context.get(Outbox).postOnce(id, to, [notice(words)]);
}
