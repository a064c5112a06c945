import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Buckets, type Bucket } from '#eventing';
import { TABS, type Tab } from '../cards/home.js';

const Place = z.object({ tab: z.enum(Object.keys(TABS) as Tab[]), pages: z.record(z.string(), z.number()) });
export type Place = z.infer<typeof Place>;

export const FRONT: Place = { tab: 'needs', pages: {} };

/** Slack does not say when someone leaves App Home, so they count as looking for this long after their last move. */
const LOOKING_MS = 60 * 60_000;

/** Where in App Home each person is. */
@Injectable()
export class Places {
  private readonly bucket: Bucket<Place>;

  constructor(buckets: Buckets) {
    this.bucket = buckets.open('home-places', Place, { ttlMs: LOOKING_MS });
  }

  find(user: string): Promise<Place | undefined> {
    return this.bucket.get(user);
  }

  save(user: string, place: Place): Promise<void> {
    return this.bucket.put(user, place);
  }
}
