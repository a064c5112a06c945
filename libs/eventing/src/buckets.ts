import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { headers, type KV } from 'nats';
import type { z } from 'zod';
import { Connection, encode, isConflict } from './connection.js';
import { withReplicas } from './replicas.js';

/** Tells a writer whose answer was lost that the value it then runs into is its own. */
const WRITER = 'Adjutant-Write';

/** A key-value bucket of JSON values. Keys hold letters, digits, dashes, underscores and dots. */
export class Bucket<T> {
  private opened?: Promise<KV>;

  constructor(
    private readonly connection: Connection,
    private readonly name: string,
    private readonly schema: z.ZodType<T>,
    private readonly ttlMs: number,
  ) {}

  async get(key: string): Promise<T | undefined> {
    return (await this.entry(key)).value;
  }

  async entry(key: string): Promise<{ value?: T; revision: number }> {
    const entry = await (await this.kv()).get(key);
    const value = entry?.operation === 'PUT' ? this.schema.parse(entry.json()) : undefined;
    return { value, revision: entry?.revision ?? 0 };
  }

  /** Grows with every write to any key. */
  async revision(): Promise<number> {
    await this.kv();
    return this.connection.lastSequence(`KV_${this.name}`);
  }

  async put(key: string, value: T): Promise<void> {
    await (await this.kv()).put(key, encode(value));
  }

  /** Writes only if the key is still at `revision`, and says whether it was. */
  async swap(key: string, revision: number, value: T): Promise<boolean> {
    if (!/^[-/=\w]+(\.[-/=\w]+)*$/.test(key)) throw new Error(`invalid key: ${key}`);
    await this.kv();
    const [subject, write, signed] = [this.subjectOf(key), randomUUID(), headers()];
    signed.set(WRITER, write);
    try {
      const expect = { lastSubjectSequence: revision };
      await this.connection.jetstream.publish(subject, encode(value), { expect, headers: signed });
      return true;
    } catch (error) {
      if (!isConflict(error)) throw error;
      return (await this.connection.last(`KV_${this.name}`, subject))?.header.get(WRITER) === write;
    }
  }

  async delete(key: string): Promise<void> {
    await (await this.kv()).delete(key);
  }

  async keys(filter: string): Promise<string[]> {
    if (this.connection.isClustered) return (await this.fromLeader(filter)).map(({ key }) => key);
    const keys: string[] = [];
    for await (const key of await (await this.kv()).keys(filter)) keys.push(key);
    return keys;
  }

  async values(filter = '>'): Promise<T[]> {
    if (this.connection.isClustered) return (await this.fromLeader(filter)).map(({ value }) => value);
    const values = await Promise.all((await this.keys(filter)).map((key) => this.get(key)));
    return values.filter((value) => value !== undefined);
  }

  /** The client lists keys through a consumer, which a cluster may put on a server that is behind, or dead. */
  private async fromLeader(filter: string): Promise<{ key: string; value: T }[]> {
    await this.kv();
    const subjects = await this.connection.subjects(`KV_${this.name}`, this.subjectOf(filter));
    const keys = subjects.map((subject) => subject.slice(this.subjectOf('').length));
    const entries = await Promise.all(keys.map(async (key) => ({ key, ...(await this.entry(key)) })));
    return entries
      .sort((a, b) => a.revision - b.revision)
      .flatMap(({ key, value }) => (value === undefined ? [] : [{ key, value }]));
  }

  private subjectOf(key: string): string {
    return `$KV.${this.name}.${key}`;
  }

  private kv(): Promise<KV> {
    const { connection, name, ttlMs: ttl } = this;
    this.opened ??= withReplicas(connection, (replicas) =>
      // A direct read may come from a replica that is behind.
      connection.jetstream.views.kv(name, { ttl, replicas, allow_direct: false }),
    ).catch((error: unknown) => {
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
    return new Bucket(this.connection, name, schema, ttlMs);
  }
}
