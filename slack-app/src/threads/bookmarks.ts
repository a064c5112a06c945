import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { idFrom, Thread } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import { compareTs } from './history.js';

const DAY_MS = 86_400_000;
const MOST_KEPT = 200;

const Bookmark = z.object({
  thread: Thread,
  direct: z.boolean(),
  /** The first message that reached the agent. */
  first: z.string(),
  /** The latest messages that reached it, oldest first. */
  delivered: z.array(z.string()),
  /** Those of them with which it did not get to hear what others had said. */
  unheard: z.array(z.string()),
});
export type Bookmark = z.infer<typeof Bookmark>;

interface Delivered {
  thread: Thread;
  ts: string;
  direct: boolean;
}

const keyOf = ({ channel, ts }: Thread): string => idFrom(channel, ts);
const adding = (list: string[], ts: string): string[] => [...new Set([...list, ts])].sort(compareTs).slice(-MOST_KEPT);

/** The agent has been told everything that was said before this message. */
export const heardUpTo = ({ delivered, unheard }: Bookmark): string | undefined =>
  delivered.findLast((ts) => !unheard.includes(ts));

/** How far each thread's agent has read. Only timestamps are kept. */
@Injectable()
export class Bookmarks {
  private readonly bucket: Bucket<Bookmark>;
  /** The turns that a worker has taken, and whose prompt the agent therefore has. */
  readonly claimed: Bucket<boolean>;

  constructor(buckets: Buckets) {
    this.bucket = buckets.open('thread-bookmarks', Bookmark, { ttlMs: 90 * DAY_MS });
    this.claimed = buckets.open('claimed-turns', z.boolean(), { ttlMs: 2 * DAY_MS });
  }

  find(thread: Thread): Promise<Bookmark | undefined> {
    return this.bucket.get(keyOf(thread));
  }

  all(): Promise<Bookmark[]> {
    return this.bucket.values();
  }

  /** A message that is once noted as unheard stays so, whichever note comes first. */
  async note({ thread, ts, direct }: Delivered, { heard }: { heard: boolean }): Promise<void> {
    for (let saved = false; !saved;) {
      const { value, revision } = await this.bucket.entry(keyOf(thread));
      const { delivered, unheard, ...rest } = value ?? { thread, direct, first: ts, delivered: [], unheard: [] };
      const next = { ...rest, delivered: adding(delivered, ts), unheard: heard ? unheard : adding(unheard, ts) };
      saved = await this.bucket.swap(keyOf(thread), revision, next);
    }
  }
}
