import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { HomeRecipe } from '#contracts';
import { Buckets, type Bucket } from './buckets.js';
import { DAY_MS } from './clock/zone.js';

/** `untouched`: it began empty, and only set-up has run in it. `copied`: it began as a prepared home. */
const NewHome = z.union([
  z.object({ state: z.enum(['untouched', 'used']) }),
  z.object({ state: z.literal('copied'), recipe: HomeRecipe }),
]);
type NewHome = z.infer<typeof NewHome>;

/** How the home of an engineer's first turn stands. `computers` says how it began, and the gateway when it is used. */
@Injectable()
export class NewHomes {
  private readonly byTurn: Bucket<NewHome>;

  constructor(buckets: Buckets) {
    this.byTurn = buckets.open('new-homes', NewHome, { ttlMs: 7 * DAY_MS });
  }

  async of(turnId: string): Promise<NewHome> {
    return (await this.byTurn.get(turnId)) ?? { state: 'used' };
  }

  note(turnId: string, home: NewHome): Promise<void> {
    return this.byTurn.put(turnId, home);
  }

  /** Ends its time as untouched. Of all callers, only the one that found it so is told true. */
  async use(turnId: string): Promise<boolean> {
    const { value, revision } = await this.byTurn.entry(turnId);
    return value?.state === 'untouched' && this.byTurn.swap(turnId, revision, { state: 'used' });
  }
}
