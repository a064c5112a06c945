import { idFrom, type ReceivedMessage } from '#contracts';
import type { Context } from '#eventing';
import { notice } from '../cards/notices.js';
import { Outbox } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';

type Written = Pick<ReceivedMessage, 'thread' | 'ts' | 'direct' | 'author'>;

/** Only the author sees it, and it does not last. */
async function whisper({ thread, ts, author }: Written, words: string, { get }: Context): Promise<void> {
  const { channel } = thread;
  // Slack hides a private message in a thread that has no replies yet.
  const where = ts === thread.ts ? { channel } : { channel, thread_ts: thread.ts };
  await get(Slack).ifAllowed(({ chat }) => chat.postEphemeral({ ...where, user: author, text: notice(words).text }));
}

export async function tellAuthor(message: Written, topic: string, words: string, context: Context): Promise<void> {
  if (!message.direct) return whisper(message, words, context);
  const { thread, ts, author } = message;
  const to = { channel: thread.channel, threadTs: thread.ts, person: author };
  await context.get(Outbox).postOnce(idFrom(topic, thread.channel, ts), to, [notice(words)]);
}
