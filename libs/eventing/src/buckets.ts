import { Injectable } from '@nestjs/common';
import type { KV } from 'nats';
import type { z } from 'zod';
import { Connection, encode, isConflict } from './connection.js';

/** A key-value bucket of JSON values. Keys hold letters, digits, dashes, underscores and dots. */
export class Bucket<T> {
  private opened?: Promise<KV>;

  constructor(
    private readonly open: () => Promise<KV>,
    private readonly schema: z.ZodType<T>,
  ) {}

  async get(key: string): Promise<T | undefined> {
    return (await this.entry(key)).value;
  }

  async entry(key: string): Promise<{ value?: T; revision: number }> {
    const entry = await (await this.kv()).get(key);
    const value = entry?.operation === 'PUT' ? this.schema.parse(entry.json()) : undefined;
    return { value, revision: entry?.revision ?? 0 };
  }

  async put(key: string, value: T): Promise<void> {
    await (await this.kv()).put(key, encode(value));
  }

  /** Writes only if the key is still at `revision`, and says whether it was. */
  async swap(key: string, revision: number, value: T): Promise<boolean> {
    try {
      await (await this.kv()).put(key, encode(value), { previousSeq: revision });
      return true;
    } catch (error) {
      if (isConflict(error)) return false;
      throw error;
    }
  }

  async delete(key: string): Promise<void> {
    await (await this.kv()).delete(key);
  }

  async keys(filter: string): Promise<string[]> {
    const keys: string[] = [];
    for await (const key of await (await this.kv()).keys(filter)) keys.push(key);
    return keys;
  }

  async values(filter = '>'): Promise<T[]> {
    const values = await Promise.all((await this.keys(filter)).map((key) => this.get(key)));
    return values.filter((value) => value !== undefined);
  }

  private kv(): Promise<KV> {
    this.opened ??= this.open().catch((error: unknown) => {
      this.opened = undefined;
      throw error;
    });
    return this.opened;
  }
}

@Injectable()
export class Buckets {
  constructor(private readonly connection: Connection) {}

  open<T>(name: string, schema: z.ZodType<T>, { ttlMs = 0 }: { ttlMs?: number } = {}): Bucket<T> {
    // A direct read may come from a replica that is behind.
    return new Bucket(() => this.connection.jetstream.views.kv(name, { ttl: ttlMs, allow_direct: false }), schema);
  }
}
