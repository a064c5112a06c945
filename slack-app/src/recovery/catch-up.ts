import { Refusal } from '#contracts';
import type { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { incomingIn } from '../inbox/incoming.js';
import { Intake } from '../inbox/intake.js';
import { isStale } from '../inbox/lobby.js';
import { tellAuthor } from '../inbox/tell-author.js';
import { refusalOf } from '../slack/failures.js';
import { Slack } from '../slack/slack.js';
import { Bookmarks, type Bookmark } from '../threads/bookmarks.js';
import { compareTs, hasReceipt, type Listed } from '../threads/history.js';
import { placesOf, writtenIn, type Place } from './missed.js';

const log = logger('slack');

const TOO_OLD =
  'I was offline when you wrote here, and that is over a day ago, so I have not acted on it. Send it again if you still want it.';

/** The event that Slack would have sent. One that was edited since is taken as it now stands. */
const eventOf = (message: Listed, { channel, direct }: Place): object => ({
  type: 'event_callback',
  event: { ...message, type: 'message', channel, channel_type: direct ? 'im' : 'channel', edited: undefined },
});

async function takeIn(written: Listed[], place: Place, bookmarks: Bookmark[], context: Context): Promise<void> {
  const appUser = (await context.get(Slack).identity()).user_id;
  const here = bookmarks.filter(({ thread }) => thread.channel === place.channel);
  const openedAt = new Map(here.map(({ thread, first }) => [thread.ts, first]));
  const delivered = new Set(here.flatMap((bookmark) => bookmark.delivered));
  for (const listed of written) {
    try {
      const payload = eventOf(listed, place);
      const message = incomingIn(payload, appUser);
      if (!message) continue;
      const { thread, ts, addressed } = message;
      if (addressed && !openedAt.has(thread.ts)) openedAt.set(thread.ts, ts);
      // What its owner said in a thread before the app was called into it was never for the app.
      const opening = openedAt.get(thread.ts);
      if (!addressed && (!opening || compareTs(ts, opening) < 0)) continue;
      // A receipt also shows what was answered after the backup that this Adjutant was restored from.
      if (delivered.has(ts) || hasReceipt(listed, appUser)) continue;
      if (!isStale(message, Date.now() / 1000)) await context.get(Intake).store(payload);
      else if (addressed) await tellAuthor(message, 'missed', TOO_OLD, context);
    } catch (error) {
      if (!(error instanceof Refusal) && !refusalOf(error)) throw error;
      log.warn({ channel: place.channel, ts: listed.ts }, `A missed message was left out: ${messageOf(error)}`);
    }
  }
}

/** Reads back what was written since a time, and takes it in as if Slack had sent it. The inbox drops any repeat. */
export async function catchUp(sinceMs: number, context: Context): Promise<void> {
  const [slack, since] = [context.get(Slack), (sinceMs / 1000).toFixed(6)];
  const bookmarks = await context.get(Bookmarks).all();
  const failures: unknown[] = [];
  for (const place of await placesOf(slack, bookmarks)) {
    // One channel that keeps failing must not keep the others waiting.
    await writtenIn(slack, place.channel, since, bookmarks)
      .then((written) => takeIn(written, place, bookmarks, context))
      .catch((error: unknown) => failures.push(error));
  }
  if (failures.length) throw failures[0];
}
