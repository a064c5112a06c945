import { DeliverMessage, idFrom, MarkHandled, Refusal, type ReceivedMessage } from '#contracts';
import { reactor, type Context } from '#eventing';
import { notice } from '../cards/notices.js';
import { Outbox } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';
import { switchWordIn } from '../writing/switch-word.js';
import { turnSwitch } from '../writing/turn-switch.js';
import { inbox, isWaiting } from './inbox.js';
import { plainTextOf, Wording } from './wording.js';

const FILES_UNREAD = 'I cannot read files yet. Paste the part that matters as text.';

async function tellAuthor(message: ReceivedMessage, topic: string, words: string, { get }: Context): Promise<void> {
  const { thread, ts, author } = message;
  const { channel } = thread;
  const content = notice(words);
  if (message.direct) {
    await get(Outbox).postOnce(idFrom(topic, channel, ts), { channel, threadTs: thread.ts, person: author }, [content]);
    return;
  }
  // Slack hides a private message in a thread that has no replies yet.
  const where = ts === thread.ts ? { channel } : { channel, thread_ts: thread.ts };
  await get(Slack).ifAllowed(({ chat }) => chat.postEphemeral({ ...where, user: author, text: content.text }));
}

async function deliver(message: ReceivedMessage, context: Context): Promise<void> {
  const wording = Wording.parse(JSON.parse(await context.texts.read(message.text)));
  const appUser = (await context.get(Slack).identity()).user_id;
  const text = plainTextOf(wording, appUser);
  const word = message.hasFiles ? undefined : switchWordIn(wording, { direct: message.direct, appUser });
  try {
    if (word) return await turnSwitch(word, message, context);
    if (text || !message.hasFiles) await context.send(new DeliverMessage({ ...message, text }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return tellAuthor(message, 'refusal', error.message, context);
  }
  if (message.hasFiles) await tellAuthor(message, 'files', FILES_UNREAD, context);
}

export const deliverSlackMessages = reactor('deliver-slack-messages', {
  'inbox.message-received': async ({ streamId, data }, context) => {
    if (!isWaiting(await context.store.load(inbox, streamId), data.ts)) return [];
    await deliver(data, context);
    return [new MarkHandled(streamId, data)];
  },
  'inbox.message-handled': ({ data }, { texts }) => texts.delete(data.text),
});
