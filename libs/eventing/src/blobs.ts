import { createHash, randomUUID, type Hash } from 'node:crypto';
import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { headers, JsHeaders, type ObjectInfo, type ObjectStore } from 'nats';
import { Connection, encode, isConflict } from './connection.js';
import { withReplicas } from './replicas.js';

const BUCKET = 'blobs';
const STREAM = `OBJ_${BUCKET}`;
const ENTRIES = `$O.${BUCKET}.M.`;
const CHUNK_BYTES = 128 * 1024;

const paddedBase64Url = (bytes: Buffer): string => bytes.toString('base64').replaceAll('+', '-').replaceAll('/', '_');
const digestOf = (hash: Hash): string => `SHA-256=${paddedBase64Url(hash.digest())}`;
const chunksSubject = (nuid: string): string => `$O.${BUCKET}.C.${nuid}`;

async function* inChunks(content: Readable): AsyncIterable<Buffer> {
  let held = Buffer.alloc(0);
  for await (const piece of content as AsyncIterable<Uint8Array | string>) {
    held = Buffer.concat([held, typeof piece === 'string' ? Buffer.from(piece) : piece]);
    for (; held.length >= CHUNK_BYTES; held = held.subarray(CHUNK_BYTES)) yield held.subarray(0, CHUNK_BYTES);
  }
  if (held.length) yield held;
}

/**
 * Files too large for a message, such as a held push, in a NATS object store. Its client would store a repeated chunk
 * twice and may read from a replica that is behind, so the chunks are written and read here.
 */
@Injectable()
export class Blobs {
  private opened?: ObjectStore;

  constructor(private readonly connection: Connection) {}

  async put(name: string, content: Readable): Promise<void> {
    const nuid = randomUUID();
    const written = await this.writeChunks(nuid, content).catch(async (error: unknown) => {
      await this.dropChunks(nuid);
      throw error;
    });
    const replaced = await (await this.store()).info(name);
    const entry = { bucket: BUCKET, name, nuid, ...written, mtime: new Date().toISOString(), deleted: false };
    const rollup = headers();
    rollup.set(JsHeaders.RollupHdr, JsHeaders.RollupValueSubject);
    const subject = ENTRIES + paddedBase64Url(Buffer.from(name));
    await this.connection.jetstream.publish(subject, encode(entry), { headers: rollup });
    if (replaced) await this.dropChunks(replaced.nuid);
  }

  async get(name: string): Promise<Readable | undefined> {
    const entry = await (await this.store()).info(name);
    return entry && !entry.deleted ? Readable.from(this.readChunks(entry), { objectMode: false }) : undefined;
  }

  async delete(name: string): Promise<void> {
    await (await this.store()).delete(name);
  }

  /** The blobs whose names start with `<owner>/`, oldest first. */
  async list(owner: string): Promise<{ name: string; bytes: number; storedAt: string }[]> {
    const store = await this.store();
    const names = (await this.connection.subjects(STREAM, `${ENTRIES}>`))
      .map((subject) => Buffer.from(subject.slice(ENTRIES.length), 'base64url').toString())
      .filter((name) => name.startsWith(`${owner}/`));
    return (await Promise.all(names.map((name) => store.info(name))))
      .flatMap((entry) => (entry && !entry.deleted ? [entry] : []))
      .sort((a, b) => a.revision - b.revision)
      .map(({ name, size, mtime }) => ({ name, bytes: size, storedAt: mtime }));
  }

  /** Deletes every blob whose name starts with `<owner>/`. */
  async purge(owner: string): Promise<void> {
    for (const { name } of await this.list(owner)) await this.delete(name);
  }

  private async writeChunks(nuid: string, content: Readable): Promise<Pick<ObjectInfo, 'size' | 'chunks' | 'digest'>> {
    const hash = createHash('sha256');
    let [size, chunks, sequence] = [0, 0, 0];
    for await (const chunk of inChunks(content)) {
      sequence = await this.append(chunksSubject(nuid), chunk, sequence);
      hash.update(chunk);
      size += chunk.length;
      chunks++;
    }
    return { size, chunks, digest: digestOf(hash) };
  }

  private async append(subject: string, chunk: Buffer, after: number): Promise<number> {
    await this.store();
    try {
      return (await this.connection.jetstream.publish(subject, chunk, { expect: { lastSubjectSequence: after } })).seq;
    } catch (error) {
      // Nobody else writes to this subject, so it was stored, and only the answer was lost.
      const stored = isConflict(error) && (await this.connection.next(STREAM, subject, after));
      if (!stored) throw error;
      return stored.seq;
    }
  }

  private async *readChunks({ name, nuid, chunks, digest }: ObjectInfo): AsyncIterable<Uint8Array> {
    const hash = createHash('sha256');
    for (let read = 0, sequence = 0; read < chunks; read++) {
      const message = await this.connection.next(STREAM, chunksSubject(nuid), sequence);
      if (!message) throw new Error(`The stored file ${name} has lost a part`);
      sequence = message.seq;
      hash.update(message.data);
      yield message.data;
    }
    if (digestOf(hash) !== digest) throw new Error(`The stored file ${name} is damaged`);
  }

  /** Failing to only wastes room. */
  private async dropChunks(nuid: string): Promise<void> {
    await this.connection.manager.streams.purge(STREAM, { filter: chunksSubject(nuid) }).catch(() => undefined);
  }

  private async store(): Promise<ObjectStore> {
    const { connection } = this;
    return (this.opened ??= await withReplicas(connection, async (replicas) => {
      const store = await connection.jetstream.views.os(BUCKET, { replicas });
      // The client hides a failure to look the store up, and then has not made it.
      await store.status();
      return store;
    }));
  }
}
