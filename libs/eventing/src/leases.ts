import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { logger, messageOf } from '#platform';
import { Buckets, type Bucket } from './buckets.js';
import { Connection } from './connection.js';
import { stillHolds } from './holders.js';
import { Live } from './live.js';
import { pause, sharedController, within } from './signals.js';

const log = logger('leases');

const CONTEND_MS = 500;
const CHECK_MS = 2000;
/** A lease is read again after this many, changed or not, since a cluster's deposed leader may have answered the last read. */
const TRUSTED_LOOKS = 15;
const FROZEN_MS = 15_000;

/**
 * One process at a time runs each named piece of work. The bucket names the holder, and the holder proves it lives
 * by answering. So a killed one is replaced at once, and holding a lease writes nothing to disk.
 */
@Injectable()
export class Leases {
  private readonly self = randomUUID();
  private readonly holders: Bucket<string>;
  private readonly closing = sharedController();
  private readonly departures = new Map<string, Promise<boolean>>();
  private readonly running: Promise<void>[] = [];
  private look?: Promise<number>;

  constructor(
    private readonly connection: Connection,
    private readonly live: Live,
    buckets: Buckets,
  ) {
    this.holders = buckets.open('leases', z.string());
    live.listen(`holder.${this.self}`, z.unknown(), () => true);
  }

  /** Runs `work` whenever this process holds the lease, and again if it ends. It must end when the signal aborts. */
  keep(name: string, work: (signal: AbortSignal) => Promise<void>): void {
    this.running.push(this.contend(name, work));
  }

  async releaseAll(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.running);
  }

  private async contend(name: string, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    const { signal: closing } = this.closing;
    let failures = 0;
    while (!closing.aborted) {
      try {
        await this.connection.whenUp(closing);
        await within([closing, this.connection.dropped], async (scope) => {
          if (!(await this.acquire(name, scope.signal))) return;
          void this.watchHold(name, scope);
          await work(scope.signal);
        });
        failures = 0;
      } catch (error) {
        if (closing.aborted) return;
        // The first failures are usually a server that is restarting.
        log[++failures % 20 === 3 ? 'error' : 'debug']({ lease: name }, messageOf(error));
      }
      await pause(CONTEND_MS, closing);
    }
  }

  private async acquire(name: string, signal: AbortSignal): Promise<boolean> {
    const { value: holder, revision } = await this.holders.entry(name);
    if (holder === this.self) return true;
    if (holder && !(await this.departureOf(holder))) return false;
    return !signal.aborted && this.holders.swap(name, revision, this.self);
  }

  /** One watch serves all of a holder's leases. It says no when this process can no longer tell. */
  private departureOf(holder: string): Promise<boolean> {
    const { connection, live } = this;
    const question = { subject: `holder.${holder}`, frozenMs: FROZEN_MS };
    const departure =
      this.departures.get(holder) ??
      within([this.closing.signal, connection.dropped], async ({ signal }) => {
        while (!signal.aborted) {
          if (!(await stillHolds(question, { connection, live }, signal))) return true;
          await pause(CONTEND_MS, signal);
        }
        return false;
      }).finally(() => this.departures.delete(holder));
    this.departures.set(holder, departure);
    return departure;
  }

  private async watchHold(name: string, scope: AbortController): Promise<void> {
    for (let looks = 0, checked: number | undefined; !scope.signal.aborted; looks++) {
      try {
        const revision = await this.nextRevision();
        if (scope.signal.aborted || (revision === checked && looks % TRUSTED_LOOKS)) continue;
        if ((await this.holders.get(name)) !== this.self) scope.abort();
        checked = revision;
      } catch {
        // A bucket that cannot be read names no other holder.
      }
    }
  }

  /** One look serves all the leases that are held, which are over a hundred and seldom change hands. */
  private nextRevision(): Promise<number> {
    this.look ??= delay(CHECK_MS, undefined, { signal: this.closing.signal })
      .then(() => this.holders.revision())
      .finally(() => (this.look = undefined));
    return this.look;
  }
}
