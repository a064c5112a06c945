import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Buckets, type Bucket } from './buckets.js';
import { Live } from './live.js';

const LOOK_AGAIN_MS = 100;
/** Longer than any work under a lock may take. */
const FROZEN_MS = 60_000;

/** Short work that must not overlap, in any process. A holder answers while it works, so a killed one frees its lock. */
@Injectable()
export class Locks {
  private readonly holders: Bucket<string>;

  constructor(
    buckets: Buckets,
    private readonly live: Live,
  ) {
    this.holders = buckets.open('locks', z.string(), { ttlMs: FROZEN_MS });
  }

  /** The signal ends only the wait for the lock. */
  async hold<T>(name: string, work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    const self = randomUUID();
    const release = this.live.listen(`lock.${self}`, z.unknown(), () => true);
    try {
      while (!(await this.take(name, self))) await delay(LOOK_AGAIN_MS, undefined, { signal });
      return await work();
    } finally {
      release();
    }
  }

  private async take(name: string, self: string): Promise<boolean> {
    const { value: holder, revision } = await this.holders.entry(name);
    // One that is slow to answer may still be at work.
    const isHeld = holder && (await this.live.request(`lock.${holder}`, {}, z.boolean(), 1000).catch(() => true));
    return !isHeld && this.holders.swap(name, revision, self);
  }
}
