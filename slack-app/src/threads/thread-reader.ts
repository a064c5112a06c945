import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { FindConversation, idFrom, type Thread } from '#contracts';
import { Context } from '#eventing';
import { logger, messageOf } from '#platform';
import { Slack } from '../slack/slack.js';
import { Bookmarks, heardUpTo, type Bookmark } from './bookmarks.js';
import { compareTs, PAGE_SIZE, pagesOf, type Listed } from './history.js';

const log = logger('slack');

const MOST_PAGES = 10;

export interface Stretch {
  /** What the agent has not been told of, oldest first. The app's own posts are among them. */
  before: Listed[];
  /** The message that it leads up to, unless that has been deleted. */
  message?: Listed;
  bookmark?: Bookmark;
  /** The thread has no agent yet. */
  isNew: boolean;
}

/** Reads the stretch of a thread that leads up to a message, in one call as a rule. */
@Injectable()
export class ThreadReader {
  /** A message's receipt and its delivery ask at about the same time. */
  private readonly reads = new LRUCache<string, Promise<Listed[]>>({ max: 200, ttl: 60_000 });

  constructor(
    private readonly slack: Slack,
    private readonly bookmarks: Bookmarks,
    private readonly context: Context,
  ) {}

  /** Gives nothing when Slack will not say. A rate limit is not waited out, since it would hold up the message. */
  async upTo({ thread, ts }: { thread: Thread; ts: string }): Promise<Stretch | undefined> {
    const bookmark = await this.bookmarks.find(thread);
    const isNew = !bookmark && !(await this.context.send(new FindConversation(thread)));
    const after = bookmark && heardUpTo(bookmark);
    if (after && compareTs(after, ts) > 0) return { before: [], bookmark, isNew };
    const key = idFrom(thread.channel, ts, after ?? '');
    const read = this.reads.get(key) ?? this.read(thread, after, ts);
    this.reads.set(key, read);
    try {
      const listed = await read;
      const earlier = listed.filter((one) => compareTs(one.ts, ts) < 0 && compareTs(one.ts, after ?? '0') > 0);
      const { bot_id } = await this.slack.identity();
      // A conversation whose bookmark has lapsed, or that is older than bookmarks, goes on from its last reply.
      const from = bookmark || isNew ? 0 : earlier.findLastIndex((one) => one.bot_id === bot_id) + 1;
      return { before: earlier.slice(from), message: listed.find((one) => one.ts === ts), bookmark, isNew };
    } catch (error) {
      this.reads.delete(key);
      log.warn({ channel: thread.channel }, `A thread could not be read: ${messageOf(error)}`);
      return undefined;
    }
  }

  private async read({ channel, ts }: Thread, oldest: string | undefined, latest: string): Promise<Listed[]> {
    const range = { channel, ts, oldest, latest, inclusive: true, limit: PAGE_SIZE };
    // Slack repeats a thread's first message on every page.
    const listed = new Map<string, Listed>();
    let pages = 0;
    for await (const page of pagesOf((cursor) => this.slack.client.conversations.replies({ ...range, cursor }))) {
      for (const message of page) listed.set(message.ts, message);
      if (++pages === MOST_PAGES) break;
    }
    return [...listed.values()];
  }
}
