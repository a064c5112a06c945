import { setTimeout as delay } from 'node:timers/promises';
import { Inject, Injectable, type Type } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { z } from 'zod';
import { Settings } from '#platform';
import { Connection, Unavailable } from './connection.js';
import { Live } from './live.js';
import { LogFeed } from './log-feed.js';
import { ProjectionRun } from './projection-run.js';
import type { Projection } from './projection.js';
import { Schema, type SchemaDefinition } from './schema.js';
import { within } from './signals.js';

const CATCH_UP_MS = 50_000;
const ASK_AGAIN_MS = 2000;

type Definition = SchemaDefinition & { projections: Projection[] };

/** How far a schema's rows reach, from whichever process writes them, after waiting a little for `atLeast`. */
export const positionOf = (live: Live, name: string, atLeast: number): Promise<number | undefined> =>
  live.request(`rows.${name}.position`, atLeast, z.number(), 2 * ASK_AGAIN_MS).catch(() => undefined);

/** A service's projections in PostgreSQL. */
export class ReadModel {
  readonly name: string;
  readonly schema: Schema;
  private readonly run: ProjectionRun;

  constructor(
    definition: Definition,
    settings: Settings,
    private readonly connection: Connection,
    private readonly live: Live,
    feed: LogFeed,
  ) {
    this.name = definition.name;
    this.schema = new Schema(definition, settings.databaseUrl);
    this.run = new ProjectionRun(connection, feed, this.schema, definition.projections);
  }

  /** The rows, once they hold everything stored before this call. So a caller reads its own writes, and a rebuild waits. */
  async current(): Promise<EntityManager> {
    const sequence = await this.connection.lastSequence();
    for (const deadline = Date.now() + CATCH_UP_MS; this.run.position < sequence;) {
      const position = await positionOf(this.live, this.name, sequence);
      if (position !== undefined && position >= sequence) break;
      if (Date.now() > deadline || this.connection.nats.isClosed()) {
        throw new Unavailable(`The ${this.name} projections have not reached event ${sequence}`);
      }
      if (position === undefined) await delay(50);
    }
    return this.schema.manager;
  }

  /** Writes the rows, and answers for them, for as long as the lease lasts. */
  async maintain(lease: AbortSignal): Promise<void> {
    let following: AbortController | undefined;
    let rebuilds: { resolve(done: true): void; reject(error: unknown): void }[] = [];
    const stops = [
      this.live.listen(`rows.${this.name}.position`, z.number(), async (atLeast) => {
        await this.run.reach(atLeast, AbortSignal.timeout(ASK_AGAIN_MS)).catch(() => undefined);
        return this.run.position;
      }),
      this.live.listen(`rows.${this.name}.empty`, z.unknown(), () => {
        following?.abort();
        return new Promise((resolve, reject) => rebuilds.push({ resolve, reject }));
      }),
    ];
    try {
      while (!lease.aborted) {
        await within([lease], (scope) => this.run.follow((following = scope).signal));
        if (!rebuilds.length) continue;
        await this.schema.drop();
        rebuilds.forEach(({ resolve }) => resolve(true));
        rebuilds = [];
      }
    } finally {
      stops.forEach((stop) => stop());
      rebuilds.forEach(({ reject }) => reject(new Unavailable(`The ${this.name} projections stopped`)));
    }
  }
}

/** The base of a service's read model provider: `class LedgerRows extends readModel({ … }) {}`. */
export function readModel(definition: Definition): Type<ReadModel> {
  @Injectable()
  class Provider extends ReadModel {
    constructor(
      @Inject(Settings) settings: Settings,
      @Inject(Connection) connection: Connection,
      @Inject(Live) live: Live,
      @Inject(LogFeed) feed: LogFeed,
    ) {
      super(definition, settings, connection, live, feed);
    }
  }
  return Provider;
}
