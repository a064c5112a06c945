import { createHash, randomBytes } from 'node:crypto';
import type { Writable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { FindRunningTurn, Id, laneOf, type Turn } from '#contracts';
import { Buckets, Bus, Live, type Bucket } from '#eventing';

/** Longer than any turn. It only clears away what ended turns leave behind. */
export const KEEP_MS = 7 * 24 * 60 * 60 * 1000;

const RECHECK_MS = 10_000;

const Holder = z.object({ laneId: Id, turnId: Id });
type Holder = z.infer<typeof Holder>;

const holderOf = (turn: Turn): Holder => ({ laneId: laneOf(turn), turnId: turn.id });
const hashOf = (key: string): string => createHash('sha256').update(key).digest('hex');

/** A key stands for one turn, and only while its lane says that the turn is running. */
@Injectable()
export class TurnKeys {
  private readonly holders: Bucket<Holder>;

  constructor(
    buckets: Buckets,
    private readonly bus: Bus,
    private readonly live: Live,
  ) {
    this.holders = buckets.open('turn-keys', Holder, { ttlMs: KEEP_MS });
  }

  async issue(turn: Turn): Promise<string> {
    const key = randomBytes(32).toString('hex');
    await this.holders.put(hashOf(key), holderOf(turn));
    return key;
  }

  async turnOf(key: string | undefined): Promise<Turn | undefined> {
    const holder = key && (await this.holders.get(hashOf(key)));
    return holder ? this.running(holder) : undefined;
  }

  /** What a key has opened does not outlast the key. */
  closeAtEnd(turn: Turn, stream: Writable): void {
    if (stream.destroyed) return;
    const check = (): void =>
      void this.running(holderOf(turn)).then(
        (running) => running ?? stream.destroy(),
        () => undefined,
      );
    const unwatch = this.live.watch('lane', laneOf(turn), check);
    const timer = setInterval(check, RECHECK_MS);
    stream.once('close', () => {
      unwatch();
      clearInterval(timer);
    });
  }

  private async running({ laneId, turnId }: Holder): Promise<Turn | undefined> {
    const running = await this.bus.send(new FindRunningTurn({ laneId }));
    return running?.turn.id === turnId ? running.turn : undefined;
  }
}
