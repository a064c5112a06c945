import { z } from 'zod';
import { logger } from '#platform';
import { refusalOf } from '../slack/failures.js';
import type { Slack } from '../slack/slack.js';
import type { Bookmark } from '../threads/bookmarks.js';
import { compareTs, PAGE_SIZE, pagesOf, type Listed } from '../threads/history.js';

const log = logger('slack');

/** Slack lists no replies by time, so threads are found by their first messages, among this many before the gap. */
const EARLIER_MESSAGES = PAGE_SIZE;
/** Threads older than that cost a call each, so only those of a channel's that were last used are read. */
const OLDER_THREADS = 25;
const CHANNELS = 'public_channel,private_channel,mpim';

const Places = z.object({
  channels: z.array(z.object({ id: z.string(), is_im: z.boolean().default(false) })),
  response_metadata: z.object({ next_cursor: z.string().optional() }).optional(),
});

export interface Place {
  channel: string;
  direct: boolean;
}

async function listPlaces(slack: Slack, types: string): Promise<Place[]> {
  const places: Place[] = [];
  let cursor: string | undefined;
  do {
    const request = { types, cursor, exclude_archived: true, limit: PAGE_SIZE };
    const page = Places.parse(await slack.call(({ users }) => users.conversations(request)));
    places.push(...page.channels.map(({ id, is_im }) => ({ channel: id, direct: is_im })));
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  return places;
}

/** The channels and DMs that the app is in, those where it has talked first. */
export async function placesOf(slack: Slack, bookmarks: Bookmark[]): Promise<Place[]> {
  const without = (then: () => Promise<Place[]>) => (error: unknown) => {
    if (!refusalOf(error)) throw error;
    log.warn(`Slack would not list where the app is (${refusalOf(error)}). "adjutant doctor" names any missing scope.`);
    return then();
  };
  const listed = await listPlaces(slack, `${CHANNELS},im`)
    .catch(without(() => listPlaces(slack, CHANNELS)))
    .catch(without(() => Promise.resolve([])));
  const known = bookmarks.map(({ thread: { channel }, direct }) => ({ channel, direct }));
  return [...new Map([...known, ...listed].map((place) => [place.channel, place])).values()];
}

/** A channel that the app has left, or a thread that was deleted, has nothing to recover. */
function unlessRefused(error: unknown): Listed[] {
  if (!refusalOf(error)) throw error;
  log.debug({ code: refusalOf(error) }, 'Slack would not show a conversation');
  return [];
}

async function topOf(slack: Slack, channel: string, since: string): Promise<Listed[]> {
  const top: Listed[] = [];
  const list = (cursor?: string): Promise<unknown> =>
    slack.call(({ conversations }) => conversations.history({ channel, cursor, limit: PAGE_SIZE }));
  for await (const page of pagesOf(list)) {
    top.push(...page);
    if (top.filter(({ ts }) => compareTs(ts, since) <= 0).length >= EARLIER_MESSAGES) break;
  }
  return top;
}

async function repliesOf(slack: Slack, channel: string, ts: string, oldest: string): Promise<Listed[]> {
  const replies: Listed[] = [];
  const list = (cursor?: string): Promise<unknown> =>
    slack.call(({ conversations }) => conversations.replies({ channel, ts, oldest, cursor, limit: PAGE_SIZE }));
  for await (const page of pagesOf(list)) replies.push(...page);
  return replies;
}

/** Everything written in a channel and its threads after `since`, oldest first. */
export async function writtenIn(
  slack: Slack,
  channel: string,
  since: string,
  bookmarks: Bookmark[],
): Promise<Listed[]> {
  const top = await topOf(slack, channel, since).catch(unlessRefused);
  const grown = top.filter(({ latest_reply }) => latest_reply && compareTs(latest_reply, since) > 0);
  const older = bookmarks
    .filter(({ thread }) => thread.channel === channel && !top.some(({ ts }) => ts === thread.ts))
    .sort((a, b) => compareTs(b.delivered.at(-1) ?? b.first, a.delivered.at(-1) ?? a.first))
    .slice(0, OLDER_THREADS)
    .map(({ thread }) => thread);
  const written = [...top];
  for (const { ts } of [...grown, ...older]) {
    written.push(...(await repliesOf(slack, channel, ts, since).catch(unlessRefused)));
  }
  const fresh = written.filter(({ ts }) => compareTs(ts, since) > 0);
  return [...new Map(fresh.map((message) => [message.ts, message])).values()].sort((a, b) => compareTs(a.ts, b.ts));
}
