import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Buckets, Context, type Bucket } from '#eventing';
import { logger } from '#platform';
import { isRefusal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { pagesOf } from '../api/pages.js';
import { advanced, Cursor, cursorAt, readFrom } from './cursors.js';
import { Attempt, missedAmong } from './missed.js';
import { storeDelivery } from './store-news.js';

const log = logger('github');

const KEY = 'deliveries';
/** Forgetting one costs a needless reading. */
const REMEMBERED = 2000;

/** `taken` holds the missed deliveries that were fetched since, which GitHub goes on listing as failed. */
const Progress = z.object({ cursor: Cursor, taken: z.array(z.string()) });
type Progress = z.infer<typeof Progress>;

const Delivery = z.object({ request: z.object({ payload: z.unknown() }) });

/**
 * Fetches the webhooks that GitHub could not deliver. Reading them, and not asking for them again, also works while
 * the public URL or the secret is wrong.
 */
@Injectable()
export class CatchUp {
  private readonly bucket: Bucket<Progress>;

  constructor(
    private readonly github: GitHubApi,
    private readonly context: Context,
    buckets: Buckets,
  ) {
    this.bucket = buckets.open('github-catch-up', Progress);
  }

  /** Marks where deliveries begin to count, unless that is known. */
  async takeNote(time: number): Promise<void> {
    if (!(await this.bucket.get(KEY))) await this.bucket.put(KEY, { cursor: cursorAt(time), taken: [] });
  }

  async run(): Promise<void> {
    const began = Date.now();
    const before = await this.bucket.get(KEY);
    if (!before) return;
    const attempts = await this.attemptsSince(readFrom(before.cursor));
    let { cursor, taken } = before;
    for (const attempt of missedAmong(attempts, taken)) {
      await this.fetch(attempt);
      // Kept after each one, so a long backlog gets through though a rate limit interrupts it.
      cursor = advanced(cursor, [attempt.delivered_at], began);
      taken = [...taken, attempt.guid].slice(-REMEMBERED);
      await this.bucket.put(KEY, { cursor, taken });
    }
    const seen = attempts.map(({ delivered_at }) => delivered_at);
    const moved = advanced(cursor, seen, began);
    if (moved.upTo !== cursor.upTo) await this.bucket.put(KEY, { cursor: moved, taken });
  }

  private async attemptsSince(from: number): Promise<Attempt[]> {
    const attempts: Attempt[] = [];
    // GitHub's own filter for failures leaves out those that nothing answered.
    const pages = pagesOf(
      (page) => this.github.readAsApp('GET /app/hook/deliveries', z.array(Attempt), page),
      'cursor',
    );
    for await (const page of pages) {
      attempts.push(...page.filter(({ delivered_at }) => delivered_at >= from));
      if ((page.at(-1)?.delivered_at ?? 0) < from) break;
    }
    return attempts;
  }

  private async fetch({ id, guid, event }: Attempt): Promise<void> {
    try {
      const { data } = await this.github.readAsApp('GET /app/hook/deliveries/{id}', Delivery, { id });
      await storeDelivery({ event, id: guid, payload: data.request.payload }, this.context);
      log.info({ event, delivery: guid }, 'A missed webhook was caught up');
    } catch (error) {
      if (!isRefusal(error, 'github-not-found', 'invalid')) throw error;
      log.warn({ event, delivery: guid }, `A missed webhook was skipped: ${error.message}`);
    }
  }
}
