import { EventEmitter, once } from 'node:events';
import { isPromise } from 'node:util/types';
import type { EventType } from '#contracts';
import { logger } from '#platform';
import type { Connection } from './connection.js';
import type { Entry, LogFeed } from './log-feed.js';
import { aggregateOfType } from './log.js';
import type { Projection, Projector, Sources } from './projection.js';
import { RowBatch } from './row-batch.js';
import type { Schema } from './schema.js';
import { Texts } from './texts.js';
import { Transcripts } from './transcripts.js';

const log = logger('projections');

// Events that change no row move the stored checkpoint only now and then.
const MAX_UNSAVED = 1000;
// Far behind, one transaction takes in several pages, since a statement costs more than its rows do.
const MOST_GATHERED = { entries: 10_000, rows: 2000 };
// This many of the largest texts still fit in what the server will queue for one client.
const READS_AT_ONCE = 24;

/** Follows the log into one schema, in order, a batch at a time. */
export class ProjectionRun {
  /** How far the rows reach. Unknown until the checkpoint has been read. */
  position = -1;
  private readonly progress = new EventEmitter().setMaxListeners(0);
  private readonly aggregates: Set<string>;
  private readonly sources: Sources;

  constructor(
    private readonly connection: Connection,
    private readonly feed: LogFeed,
    private readonly schema: Schema,
    private readonly projections: Projection[],
  ) {
    this.sources = { texts: new Texts(connection), transcripts: new Transcripts(connection) };
    this.aggregates = new Set(projections.flatMap((projection) => Object.keys(projection).map(aggregateOfType)));
  }

  async reach(sequence: number, signal: AbortSignal): Promise<void> {
    while (this.position < sequence) await once(this.progress, 'moved', { signal });
  }

  async follow(signal: AbortSignal): Promise<void> {
    let saved = await this.schema.migrate();
    const stored = await this.connection.lastSequence();
    if (saved > stored) {
      log.warn('The projections are ahead of the log, so they belong to another one. Rebuilding them.');
      await this.schema.drop();
      saved = await this.schema.migrate();
    }
    this.moveTo(saved);
    let batch = new RowBatch();
    try {
      for await (const entries of this.feed.after(saved, signal)) {
        const last = entries.at(-1)?.sequence ?? this.position;
        for (const part of await this.project(entries)) batch.append(part);
        if (last < stored && last - saved < MOST_GATHERED.entries && batch.size < MOST_GATHERED.rows) continue;
        if (!batch.isEmpty || last - saved >= MAX_UNSAVED) {
          await this.schema.commit(batch, saved, last);
          saved = last;
        }
        batch = new RowBatch();
        this.moveTo(last);
      }
    } finally {
      this.position = -1;
    }
  }

  /** Projectors that read a source run side by side. Each has a batch of its own, so changes keep the log's order. */
  private async project(entries: Entry[]): Promise<RowBatch[]> {
    const events = entries.filter(({ aggregate }) => this.aggregates.has(aggregate)).flatMap((entry) => entry.events);
    const batches: RowBatch[] = [];
    const reads: Promise<void>[] = [];
    let batch = new RowBatch();
    for (const event of events) {
      for (const projection of this.projections) {
        const read = (projection[event.type] as Projector<EventType> | undefined)?.(event, batch, this.sources);
        if (!isPromise(read)) continue;
        // It is awaited below, but may fail before that.
        read.catch(() => undefined);
        reads.push(read);
        batches.push(batch);
        batch = new RowBatch();
        await reads.at(-READS_AT_ONCE);
      }
    }
    await Promise.all(reads);
    return [...batches, batch];
  }

  private moveTo(position: number): void {
    this.position = position;
    this.progress.emit('moved');
  }
}
