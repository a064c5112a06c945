import { isPrivate, type ReceivedMessage } from '#contracts';
import { reactor, type Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { tellAuthor } from '../inbox/tell-author.js';
import { profileOf } from '../people/people.js';
import { Slack } from '../slack/slack.js';
import { asideAfter, type Aside } from './asides.js';
import { Bookmarks } from './bookmarks.js';
import { UNREADABLE } from './heard.js';
import { newsIn } from './remarks.js';
import { ThreadReader } from './thread-reader.js';

const log = logger('slack');

/** The aside that a message belongs to, if its author is talking to another person. */
export async function asideOf(message: ReceivedMessage, { get }: Context): Promise<Aside | undefined> {
  if (message.addressed !== false) return undefined;
  const stretch = await get(ThreadReader).upTo(message);
  return stretch && asideAfter(stretch.before, message.author, await get(Slack).identity());
}

/** Says whether a message was for another person. It is a guess, so the author is told of it once an aside. */
export async function leaveAside(message: ReceivedMessage, context: Context): Promise<boolean> {
  const aside = await asideOf(message, context);
  if (aside?.begins) {
    const { name } = await profileOf(aside.partner, context);
    const words = `I took that as meant for ${name}, so I am staying out of it. Mention me when you want me again.`;
    await tellAuthor(message, 'aside', words, context);
  }
  return Boolean(aside);
}

async function hear(message: ReceivedMessage, context: Context): Promise<string | undefined> {
  // Nobody else writes in a DM, and nothing comes before a thread's first message.
  if (message.direct || message.ts === message.thread.ts) return undefined;
  const stretch = await context.get(ThreadReader).upTo(message);
  if (!stretch) return UNREADABLE;
  return newsIn(stretch, message, context).catch((error: unknown) => {
    log.warn(`Slack did not say who wrote in a thread: ${messageOf(error)}`);
    return UNREADABLE;
  });
}

/** Has `pass` give a message to its agent with what others said before it, and then moves the thread's bookmark. */
export async function withHeard(
  message: ReceivedMessage,
  context: Context,
  pass: (heard?: string) => Promise<unknown>,
): Promise<void> {
  const heard = await hear(message, context);
  await pass(heard);
  await context.get(Bookmarks).note(message, { heard: heard !== UNREADABLE });
}

/** What came with a turn that never reached its agent is told again with the next message. */
export const keepBookmarks = reactor('keep-thread-bookmarks', {
  'lane.turn-claimed': ({ data }, { get }) => get(Bookmarks).claimed.put(data.turnId, true),
  'lane.turn-ended': async ({ data: { turn, outcome } }, { get }) => {
    const { audience, messageTs: ts } = turn;
    if (audience.kind !== 'thread' || !ts || !['stopped', 'failed'].includes(outcome.status)) return;
    if (await get(Bookmarks).claimed.get(turn.id)) return;
    const thread = { channel: audience.channel, ts: audience.ts };
    await get(Bookmarks).note({ thread, ts, direct: isPrivate(turn) }, { heard: false });
  },
});
