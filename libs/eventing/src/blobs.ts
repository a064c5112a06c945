import { Readable } from 'node:stream';
import type { ReadableStream as NodeWebStream } from 'node:stream/web';
import { Injectable } from '@nestjs/common';
import type { ObjectStore } from 'nats';
import { Connection } from './connection.js';

/** Files too large for a message, such as a held push. */
@Injectable()
export class Blobs {
  constructor(private readonly connection: Connection) {}

  async put(name: string, content: Readable): Promise<void> {
    await (await this.store()).put({ name }, Readable.toWeb(content) as ReadableStream<Uint8Array>);
  }

  async get(name: string): Promise<Readable | undefined> {
    const blob = await (await this.store()).get(name);
    return blob ? Readable.fromWeb(blob.data as NodeWebStream<Uint8Array>) : undefined;
  }

  async delete(name: string): Promise<void> {
    await (await this.store()).delete(name);
  }

  /** The blobs whose names start with `<owner>/`. */
  async list(owner: string): Promise<{ name: string; bytes: number; storedAt: string }[]> {
    return (await (await this.store()).list())
      .filter(({ name }) => name.startsWith(`${owner}/`))
      .map(({ name, size, mtime }) => ({ name, bytes: size, storedAt: mtime }));
  }

  /** Deletes every blob whose name starts with `<owner>/`. */
  async purge(owner: string): Promise<void> {
    for (const { name } of await this.list(owner)) await this.delete(name);
  }

  private store(): Promise<ObjectStore> {
    return this.connection.jetstream.views.os('blobs');
  }
}
