import { EventEmitter, once } from 'node:events';
import { AckPolicy, DeliverPolicy, nanos } from 'nats';
import type { EventType } from '#contracts';
import { logger, messageOf } from '#platform';
import { EVENTS, type Connection } from './connection.js';
import { consume } from './consume.js';
import { aggregateOfSubject, aggregateOfType, readEvents, type LogMessage, type Recorded } from './log.js';
import type { Projection, Projector, Sources } from './projection.js';
import { RowBatch } from './row-batch.js';
import type { Schema } from './schema.js';
import { Texts } from './texts.js';
import { Transcripts } from './transcripts.js';

const log = logger('projections');

const BATCH_SIZE = 500;
// Projections that read texts are slow, and a rebuild that shows no progress is taken to be stuck.
const BATCH_MS = 2000;
// Events that change no row move the stored checkpoint only now and then.
const MAX_UNSAVED = 1000;

/** Follows the log into one schema, in order, a batch at a time. */
export class ProjectionRun {
  /** How far the rows reach. Unknown until the checkpoint has been read. */
  position = -1;
  private readonly progress = new EventEmitter().setMaxListeners(0);
  private readonly aggregates: Set<string>;
  private readonly sources: Sources;

  constructor(
    private readonly connection: Connection,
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
    if (saved > (await this.connection.lastSequence())) {
      log.warn('The projections are ahead of the log, so they belong to another one. Rebuilding them.');
      await this.schema.drop();
      saved = await this.schema.migrate();
    }
    const { consumers } = this.connection.manager;
    const info = await consumers.add(EVENTS, {
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: saved + 1,
      ack_policy: AckPolicy.None,
      mem_storage: true,
      inactive_threshold: nanos(60_000),
    });
    this.moveTo(saved);
    try {
      let batch = new RowBatch();
      let size = 0;
      let begunAt = 0;
      for await (const message of consume(this.connection, info, signal)) {
        if (!size) begunAt = Date.now();
        await this.project(message, batch);
        if (++size < BATCH_SIZE && message.info.pending > 0 && Date.now() - begunAt < BATCH_MS) continue;
        if (!batch.isEmpty || message.seq - saved >= MAX_UNSAVED) {
          await this.schema.commit(batch, saved, message.seq);
          saved = message.seq;
        }
        this.moveTo(message.seq);
        batch = new RowBatch();
        size = 0;
      }
    } finally {
      this.position = -1;
      // It would go by itself; this only spares the server a minute.
      void consumers.delete(EVENTS, info.name).catch(() => undefined);
    }
  }

  private async project(message: LogMessage, batch: RowBatch): Promise<void> {
    if (!this.aggregates.has(aggregateOfSubject(message.subject))) return;
    for (const event of readOrSkip(message)) {
      for (const projection of this.projections) {
        await (projection[event.type] as Projector<EventType> | undefined)?.(event, batch, this.sources);
      }
    }
  }

  private moveTo(position: number): void {
    this.position = position;
    this.progress.emit('moved');
  }
}

/** Damage stops its own aggregate, which refuses to load. It must not stop everybody's rows. */
function readOrSkip(message: LogMessage): Recorded[] {
  try {
    return readEvents(message);
  } catch (error) {
    log.error(messageOf(error));
    return [];
  }
}
