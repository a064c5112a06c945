import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { z } from 'zod';
import { Buckets, Context, type Bucket } from '#eventing';
import { logger, messageOf } from '#platform';
import { Line } from '../receivers/line.js';
import { catchUp } from './catch-up.js';

const log = logger('slack');

const CHECK_MS = 250;
const LONGEST_RETRY_MS = 60_000;
const SAVE_MS = 30_000;
/** A socket that has gone silent looks well for a while, and Slack's clock is not ours. */
const DOUBT_MS = 2 * 60_000;
const SLACK_RETRIES_MS = 6 * 60_000;
const LONGEST_GAP_MS = 14 * 86_400_000;
const KEY = 'complete-until';

/** Notices each stretch in which Slack's events may not have arrived, and catches up on it. */
@Injectable()
export class Recovery implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly marks: Bucket<number>;
  private readonly closing = new AbortController();
  /** Every message from before this time has been taken in. */
  private completeUntil = 0;
  private savedAt = 0;
  /** Which of the line's connections has been caught up on. */
  private connection?: number;
  /** When an event first could not be stored. */
  private droppedAt?: number;

  constructor(
    private readonly line: Line,
    private readonly context: Context,
    buckets: Buckets,
  ) {
    this.marks = buckets.open('slack-recovery', z.number());
  }

  /** A first start leaves alone whatever was written before it. */
  async onApplicationBootstrap(): Promise<void> {
    const saved = await this.marks.get(KEY);
    this.completeUntil = saved ?? Date.now();
    if (saved === undefined) await this.marks.put(KEY, this.completeUntil);
    void this.watch();
  }

  onModuleDestroy(): void {
    this.closing.abort();
  }

  /** Slack will send it again, but only a few times. */
  noteDropped(): void {
    this.droppedAt ??= Date.now();
  }

  private async watch(): Promise<void> {
    const { signal } = this.closing;
    for (let failures = 0; !signal.aborted;) {
      try {
        await delay(Math.min(CHECK_MS * 2 ** failures, LONGEST_RETRY_MS), undefined, { signal });
        if (!this.line.problem) await this.look(Date.now());
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        log[failures++ % 10 ? 'debug' : 'warn'](`Missed messages will be looked for again: ${messageOf(error)}`);
      }
    }
  }

  private async look(now: number): Promise<void> {
    const { connections } = this.line;
    const { completeUntil, droppedAt } = this;
    const slept = now - this.savedAt > DOUBT_MS;
    const retriesRanOut = droppedAt !== undefined && now - droppedAt > SLACK_RETRIES_MS;
    if (connections !== this.connection || slept || retriesRanOut) {
      this.droppedAt = undefined;
      this.connection = undefined;
      await catchUp(Math.max(completeUntil, now - LONGEST_GAP_MS), this.context);
      this.connection = connections;
    } else if (now - this.savedAt < SAVE_MS) return;
    this.completeUntil = Math.max(completeUntil, (this.droppedAt ?? now) - DOUBT_MS);
    await this.marks.put(KEY, this.completeUntil);
    this.savedAt = Date.now();
  }
}
