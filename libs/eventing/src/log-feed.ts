import { EventEmitter, once } from 'node:events';
import { Injectable } from '@nestjs/common';
import { AckPolicy, DeliverPolicy, nanos, type ConsumerInfo } from 'nats';
import { logger, messageOf } from '#platform';
import { Connection, EVENTS } from './connection.js';
import { consume } from './consume.js';
import { aggregateOfSubject, readEvents, type LogMessage, type Recorded } from './log.js';
import { onAbort } from './signals.js';

const log = logger('projections');

export const PAGE_SIZE = 1000;
const LIVE_BATCH = 500;
/** How many pages a reader may be ahead of another. Those between them stay in memory. */
const MOST_AHEAD = 8;
/** A reader that is stuck, or far behind, slows the others but does not stop them. */
const WAIT_MS = 1000;
/** A page is all stored, so a pause means that its consumer's server has died. In a cluster that drops no link. */
const SILENCE_MS = 5000;

/** A stored message, parsed when it is first wanted. Its events are shared, so nobody may change them. */
export class Entry {
  readonly sequence: number;
  readonly aggregate: string;
  private parsed?: Recorded[];

  constructor(private readonly message: LogMessage) {
    this.sequence = message.seq;
    this.aggregate = aggregateOfSubject(message.subject);
  }

  get events(): Recorded[] {
    return (this.parsed ??= readOrSkip(this.message));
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

/** Hands the log to a process's read models. Those that are far behind keep together, and share one reading of it. */
@Injectable()
export class LogFeed {
  private readonly pages = new Map<number, Promise<Entry[]>>();
  private readonly readers = new Set<{ page: number }>();
  private readonly moves = new EventEmitter().setMaxListeners(0);

  constructor(private readonly connection: Connection) {}

  /** Everything after `sequence`, in order and a batch at a time, until the signal aborts. */
  async *after(sequence: number, signal: AbortSignal): AsyncIterable<Entry[]> {
    const reader = { page: Math.floor(sequence / PAGE_SIZE) };
    const fullPages = Math.floor((await this.connection.lastSequence()) / PAGE_SIZE);
    let reached = sequence;
    this.readers.add(reader);
    try {
      for (; reader.page < fullPages && !signal.aborted; reader.page++, this.noteMove()) {
        await this.letOthersCatchUp(reader.page);
        const page = this.page(reader.page);
        if (reader.page + 1 < fullPages) void this.page(reader.page + 1);
        yield (await page).filter((entry) => entry.sequence > sequence);
        reached = (reader.page + 1) * PAGE_SIZE;
      }
    } finally {
      this.readers.delete(reader);
      this.noteMove();
    }
    if (!signal.aborted) yield* this.live(reached, signal);
  }

  private async *live(sequence: number, signal: AbortSignal): AsyncIterable<Entry[]> {
    const info = await this.addConsumer(sequence);
    try {
      let batch: Entry[] = [];
      for await (const message of consume(this.connection, info, signal)) {
        if (batch.push(new Entry(message)) < LIVE_BATCH && message.info.pending > 0) continue;
        yield batch;
        batch = [];
      }
    } finally {
      this.deleteConsumer(info);
    }
  }

  private async letOthersCatchUp(page: number): Promise<void> {
    const signal = AbortSignal.timeout(WAIT_MS);
    while (!signal.aborted && [...this.readers].some((other) => page - other.page > MOST_AHEAD)) {
      await once(this.moves, 'moved', { signal }).catch(() => undefined);
    }
  }

  private noteMove(): void {
    const isWanted = (page: number): boolean =>
      [...this.readers].some((reader) => page >= reader.page && page <= reader.page + MOST_AHEAD + 1);
    for (const page of this.pages.keys()) if (!isWanted(page)) this.pages.delete(page);
    this.moves.emit('moved');
  }

  private page(number: number): Promise<Entry[]> {
    const known = this.pages.get(number);
    if (known) return known;
    const page = this.readPage(number * PAGE_SIZE);
    this.pages.set(number, page);
    page.catch(() => this.pages.delete(number));
    return page;
  }

  private async readPage(after: number): Promise<Entry[]> {
    const { dropped, isClustered, jetstream } = this.connection;
    const info = await this.addConsumer(after);
    const messages = await (await jetstream.consumers.get(EVENTS, info.name)).fetch({ max_messages: PAGE_SIZE });
    const release = onAbort(dropped, () => messages.stop());
    const silence = isClustered ? setTimeout(() => messages.stop(), SILENCE_MS) : undefined;
    try {
      const entries: Entry[] = [];
      for await (const message of messages) {
        silence?.refresh();
        if (message.info.deliverySequence !== entries.length + 1) break;
        if (message.seq <= after + PAGE_SIZE) entries.push(new Entry(message));
        if (message.seq >= after + PAGE_SIZE) return entries;
      }
      throw new Error(`The log's messages after ${after} did not all arrive`);
    } finally {
      clearTimeout(silence);
      release();
      messages.stop();
      this.deleteConsumer(info);
    }
  }

  private addConsumer(after: number): Promise<ConsumerInfo> {
    return this.connection.manager.consumers.add(EVENTS, {
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: after + 1,
      ack_policy: AckPolicy.None,
      mem_storage: true,
      inactive_threshold: nanos(60_000),
    });
  }

  /** It would go by itself; this only spares the server a minute. */
  private deleteConsumer({ name }: ConsumerInfo): void {
    void this.connection.manager.consumers.delete(EVENTS, name).catch(() => undefined);
  }
}
