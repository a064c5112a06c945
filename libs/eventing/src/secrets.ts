import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { HomeKey, Settings } from '#platform';
import { Buckets, type Bucket } from './buckets.js';

/** Values that are sealed before they leave this process. Names follow a bucket's rules for keys. */
@Injectable()
export class Secrets {
  private readonly bucket: Bucket<string>;
  private opened?: HomeKey;

  constructor(
    buckets: Buckets,
    private readonly settings: Settings,
  ) {
    this.bucket = buckets.open('secrets', z.string());
  }

  /** `revision` is for `swap`, and is there even when the value is not. */
  async read<T>(name: string, schema: z.ZodType<T>): Promise<{ value?: T; revision: number }> {
    const { value, revision } = await this.bucket.entry(name);
    return { value: value ? schema.parse(JSON.parse(this.key.unseal(name, value))) : undefined, revision };
  }

  put(name: string, value: unknown): Promise<void> {
    return this.bucket.put(name, this.key.seal(name, JSON.stringify(value)));
  }

  /** Writes only if nobody has since `revision`, and says whether it did. */
  swap(name: string, revision: number, value: unknown): Promise<boolean> {
    return this.bucket.swap(name, revision, this.key.seal(name, JSON.stringify(value)));
  }

  delete(name: string): Promise<void> {
    return this.bucket.delete(name);
  }

  /** Those that begin with `prefix` and a dot. */
  namesUnder(prefix: string): Promise<string[]> {
    return this.bucket.keys(`${prefix}.>`);
  }

  private get key(): HomeKey {
    return (this.opened ??= new HomeKey(this.settings.home));
  }
}
