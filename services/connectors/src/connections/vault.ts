import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { NoteConnection } from '#contracts';
import { EventStore, Secrets } from '#eventing';
import { ConnectionCatalogue } from './catalogue.js';
import { connected } from './connection.js';
import type { Connection } from './definition.js';
import { usable, type Values } from './values.js';

/** `secret` lists the keys that were secrets when they were typed, whatever their folder says later. */
const Saved = z.object({ values: z.record(z.string(), z.string()), secret: z.array(z.string()) });
export type Saved = z.infer<typeof Saved>;

const FOLDER = 'connection';
const nameOf = (personId: string, name: string): string => `${FOLDER}.${personId}.${name}`;

/** What people typed to connect. All of it is sealed, and the log holds only that they did. */
@Injectable()
export class ConnectionVault {
  constructor(
    private readonly secrets: Secrets,
    private readonly store: EventStore,
    private readonly catalogue: ConnectionCatalogue,
  ) {}

  /** By name, whether or not it still has a folder. */
  async saved(personId: string): Promise<Map<string, Saved>> {
    const names = (await this.store.load(connected, personId)) ?? [];
    const read = await Promise.all(names.map((name) => this.secrets.read(nameOf(personId, name), Saved)));
    return new Map(names.flatMap((name, place) => (read[place]?.value ? [[name, read[place].value] as const] : [])));
  }

  /** The connections that this person has on. */
  async open(personId: string): Promise<{ connection: Connection; values: Values }[]> {
    const saved = await this.saved(personId);
    return this.catalogue.all.flatMap((connection) => {
      const values = usable(connection, saved.get(connection.name)?.values);
      return values ? [{ connection, values }] : [];
    });
  }

  async save(personId: string, { name, fields }: Connection, values: Values): Promise<void> {
    const secret = Object.keys(values).filter((key) => fields[key]?.kind === 'secret');
    await this.secrets.put(nameOf(personId, name), { values, secret } satisfies Saved);
    await this.note(personId, name, true);
  }

  async remove(personId: string, name: string): Promise<void> {
    await this.secrets.delete(nameOf(personId, name));
    await this.note(personId, name, false);
  }

  async owners(): Promise<string[]> {
    return (await this.secrets.namesUnder(FOLDER)).flatMap((name) => name.split('.')[1] ?? []);
  }

  async removeAll(personId: string): Promise<void> {
    for (const name of await this.secrets.namesUnder(`${FOLDER}.${personId}`)) {
      await this.remove(personId, name.slice(nameOf(personId, '').length));
    }
  }

  private async note(personId: string, name: string, on: boolean): Promise<void> {
    await this.store.run(connected, new NoteConnection(personId, { personId, name, on }, randomUUID()));
  }
}
