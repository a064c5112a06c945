import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { idFrom } from '#contracts';
import { Buckets, type Bucket } from '#eventing';
import type { Refs } from './repository.js';

/** Left by two fetches at once that disagree, of which either may be the later. No mirror matches it. */
const UNSURE = 'unsure';

const keyOf = (repo: string): string => idFrom(repo.toLowerCase());
const digestOf = (refs: Refs): string => idFrom(JSON.stringify([...refs]));

/** Each copy of the gateway has mirrors of its own. This tells one when another has seen the repo differently. */
@Injectable()
export class MirrorNews {
  private readonly digests: Bucket<string>;

  constructor(buckets: Buckets) {
    this.digests = buckets.open('mirrors', z.string());
  }

  async fetching(repo: string, fetch: () => Promise<Refs>): Promise<Refs> {
    const key = keyOf(repo);
    const { value: before, revision } = await this.digests.entry(key);
    const refs = await fetch();
    const digest = digestOf(refs);
    if (digest === before || (await this.digests.swap(key, revision, digest))) return refs;
    if ((await this.digests.get(key)) !== digest) await this.digests.put(key, UNSURE);
    return refs;
  }

  async isCurrent(repo: string, refs: Refs): Promise<boolean> {
    const latest = await this.digests.get(keyOf(repo));
    return latest === undefined || latest === digestOf(refs);
  }
}
