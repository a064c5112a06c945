import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { idFrom } from '#contracts';
import { KeyedQueue } from '#platform';
import { Buckets, type Bucket } from './buckets.js';
import { Connection } from './connection.js';
import { Copies } from './copies.js';
import { stillHolds } from './holders.js';
import { Live } from './live.js';

const LOOK_AGAIN_MS = 100;
const FROZEN_MS = 60_000;
/** Work can outlast that, as a post does while Slack makes it wait. */
const RENEW_MS = FROZEN_MS / 4;

/** Short work that must not overlap, in any process. A holder answers while it works, so a killed one frees its lock. */
@Injectable()
export class Locks {
  private readonly self = randomUUID();
  private readonly holds = new Set<string>();
  private readonly queue = new KeyedQueue();
  private readonly holders: Bucket<string>;

  constructor(
    buckets: Buckets,
    private readonly live: Live,
    private readonly connection: Connection,
    private readonly copies: Copies,
  ) {
    this.holders = buckets.open('locks', z.string(), { ttlMs: FROZEN_MS });
    live.listen(`lock.${this.self}`, z.string(), (hold) => this.holds.has(hold));
  }

  /** The signal ends only the wait for the lock. */
  async hold<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const hold = randomUUID();
    this.holds.add(hold);
    const renewals = setInterval(() => void this.renew(name, hold).catch(() => undefined), RENEW_MS).unref();
    try {
      while (!(await this.take(name, hold))) await delay(LOOK_AGAIN_MS, undefined, { signal });
      return await work();
    } finally {
      clearInterval(renewals);
      this.holds.delete(hold);
    }
  }

  /** For work within one service, which is frequent: it keeps its order, and takes a lock only if there are copies. */
  inTurn<T>(name: string, work: () => Promise<T>): Promise<T> {
    return this.queue.run(name, () => (this.copies.areSeveral ? this.hold(idFrom(name), work) : work()));
  }

  private async take(name: string, hold: string): Promise<boolean> {
    const { value: holder, revision } = await this.holders.entry(name);
    return !(holder && (await this.isHeld(holder))) && this.holders.swap(name, revision, `${this.self}/${hold}`);
  }

  private async renew(name: string, hold: string): Promise<void> {
    const { value: holder, revision } = await this.holders.entry(name);
    if (holder === `${this.self}/${hold}`) await this.holders.swap(name, revision, holder);
  }

  private async isHeld(holder: string): Promise<boolean> {
    const [process, hold = ''] = holder.split('/');
    if (process === this.self) return this.holds.has(hold);
    const { connection, live } = this;
    // One that is slow to answer may still be at work, so only the bucket's own expiry ends its hold.
    const question = { subject: `lock.${process}`, about: hold };
    return stillHolds(question, { connection, live }, connection.dropped);
  }
}
