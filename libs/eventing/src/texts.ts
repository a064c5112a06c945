import { Injectable } from '@nestjs/common';
import { Id, Refusal, TextRef } from '#contracts';
import { Connection, isConflict, TEXTS } from './connection.js';

// NATS takes one mebibyte a message, headers included.
const MAX_BYTES = 1_000_000;

/** What people and models wrote. It stays out of the log, so that it can be deleted. */
@Injectable()
export class Texts {
  constructor(private readonly connection: Connection) {}

  /** The first text stored under an id stays, so a reference always means the same words. */
  async put(owner: string, id: string, text: string): Promise<string> {
    const ref = `${Id.parse(owner)}.${Id.parse(id)}`;
    const bytes = Buffer.from(text);
    if (bytes.length > MAX_BYTES) {
      throw new Refusal('too-long', `The text is ${bytes.length} bytes long, and the limit is ${MAX_BYTES}.`);
    }
    try {
      await this.connection.jetstream.publish(`${TEXTS}.${ref}`, bytes, { expect: { lastSubjectSequence: 0 } });
    } catch (error) {
      if (!isConflict(error)) throw error;
    }
    return ref;
  }

  async find(ref: string): Promise<string | undefined> {
    return (await this.connection.last(TEXTS, `${TEXTS}.${TextRef.parse(ref)}`))?.string();
  }

  async read(ref: string): Promise<string> {
    return (await this.find(ref)) ?? '(deleted)';
  }

  async delete(ref: string): Promise<void> {
    await this.connection.manager.streams.purge(TEXTS, { filter: `${TEXTS}.${TextRef.parse(ref)}` });
  }

  /** Deletes everything filed under a bot or project, its transcripts too. */
  async purge(owner: string): Promise<void> {
    await this.connection.manager.streams.purge(TEXTS, { filter: `${TEXTS}.${Id.parse(owner)}.>` });
  }
}
