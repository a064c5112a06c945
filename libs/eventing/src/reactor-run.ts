import { AckPolicy, DeliverPolicy, nanos } from 'nats';
import { z } from 'zod';
import { Postponed } from '#contracts';
import { KeyedQueue, logger, messageOf } from '#platform';
import { Buckets, type Bucket } from './buckets.js';
import { apiCodeOf, Connection, EVENTS } from './connection.js';
import { consume } from './consume.js';
import type { Context } from './context.js';
import { Live } from './live.js';
import { DamagedLog, readEvents, subjectOf, type LogMessage } from './log.js';
import { inLogOrder, keyOf, parkedEvents, retrySubjectOf, type ParkedEvent } from './parked.js';
import type { Reactor } from './reactor.js';
import { onAbort, pause, within } from './signals.js';

const log = logger('reactors');

const CONSUMER_NOT_FOUND = 10014;

export interface Patience {
  /** The waits between attempts. When they run out, the event is parked. */
  retriesMs: number[];
  unparkEveryMs: number;
}
export const PATIENCE: Patience = {
  retriesMs: [100, 500, 1000, 2000, 4000, 8000, 15_000, 30_000],
  unparkEveryMs: 60_000,
};

/** Made before any service answers, so that a reactor misses nothing from its first start on. */
export async function ensureConsumer({ manager }: Connection, { name, aggregates }: Reactor): Promise<void> {
  const filter_subjects = aggregates.map((aggregate) => subjectOf(aggregate, '*'));
  try {
    const { config } = await manager.consumers.info(EVENTS, name);
    if (String(config.filter_subjects) === String(filter_subjects)) return;
    await manager.consumers.update(EVENTS, name, { filter_subjects });
  } catch (error) {
    if (apiCodeOf(error) !== CONSUMER_NOT_FOUND) throw error;
    const start = (await manager.streams.info(EVENTS)).state.last_seq + 1;
    const config = {
      durable_name: name,
      filter_subjects,
      deliver_policy: DeliverPolicy.StartSequence,
      opt_start_seq: start,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(10_000),
      max_ack_pending: 10_000,
    };
    // Another copy may have just made it.
    await manager.consumers
      .add(EVENTS, config)
      .catch((refusal: Error) => manager.consumers.info(EVENTS, name).catch(() => Promise.reject(refusal)));
  }
}

/** One reactor's work for as long as this process holds its lease. */
export class ReactorRun {
  private readonly connection: Connection;
  private readonly bucket: Bucket<ParkedEvent>;
  private readonly aggregates = new KeyedQueue();
  private readonly inFlight = new Map<number, Promise<void>>();
  private parked: ParkedEvent[] = [];
  private takenUpTo = 0;

  private constructor(
    private readonly reactor: Reactor,
    private readonly context: Context,
    private readonly patience: Patience,
    private readonly scope: AbortController,
  ) {
    this.connection = context.get(Connection);
    this.bucket = parkedEvents(context.get(Buckets));
  }

  static during(lease: AbortSignal, reactor: Reactor, context: Context, patience: Patience): Promise<void> {
    return within([lease], async (scope) => {
      const run = new ReactorRun(reactor, context, patience, scope);
      try {
        await run.follow();
      } finally {
        scope.abort();
        await run.aggregates.idle();
      }
    });
  }

  private async follow(): Promise<void> {
    const { signal } = this.scope;
    this.parked = inLogOrder(await this.bucket.values(`${this.reactor.name}.*`));
    void this.unparkNowAndThen();
    const retries = retrySubjectOf(this.reactor.name);
    onAbort(
      signal,
      this.context.get(Live).listen(retries, z.unknown(), () => this.unparkAll()),
    );

    // JetStream would deliver newer events before it repeats unacknowledged ones, so those are read directly first.
    const info = await this.connection.manager.consumers.info(EVENTS, this.reactor.name);
    const floor = Math.max(info.ack_floor.stream_seq, (info.config.opt_start_seq ?? 1) - 1);
    if (info.num_ack_pending) await this.takeRange(floor, info.delivered.stream_seq);

    for await (const message of consume(this.connection, info, signal)) {
      if (message.seq > this.takenUpTo) this.take(message);
      void (this.inFlight.get(message.seq) ?? Promise.resolve()).then(() => signal.aborted || message.ack());
    }
  }

  private async takeRange(floor: number, last: number): Promise<void> {
    const messages: LogMessage[] = [];
    for (const aggregate of this.reactor.aggregates) {
      const subject = subjectOf(aggregate, '*');
      let message = await this.connection.next(EVENTS, subject, floor);
      for (; message && message.seq <= last; message = await this.connection.next(EVENTS, subject, message.seq)) {
        messages.push(message);
      }
    }
    for (const message of messages.sort((a, b) => a.seq - b.seq)) this.take(message);
  }

  private take(message: LogMessage): void {
    this.takenUpTo = message.seq;
    const handled = this.inOrder(message.subject, () => this.handleOrPark(message));
    this.inFlight.set(
      message.seq,
      handled.finally(() => this.inFlight.delete(message.seq)),
    );
  }

  /** Work that can neither be done nor parked ends the run, so nothing after it is acknowledged. */
  private inOrder(subject: string, work: () => Promise<void>): Promise<void> {
    return this.aggregates.run(subject, async () => {
      if (this.scope.signal.aborted) return;
      await work().catch((error: unknown) => {
        log.warn({ reactor: this.reactor.name, subject }, messageOf(error));
        this.scope.abort();
      });
    });
  }

  private async handleOrPark(message: LogMessage): Promise<void> {
    const { subject, seq: sequence } = message;
    if (this.parked.some((parked) => parked.sequence === sequence)) return;
    const blocker = this.parked.find((parked) => parked.subject === subject);
    const reason = blocker
      ? `Waits behind event ${blocker.sequence}`
      : await this.handle(message, this.patience.retriesMs);
    if (reason === undefined || this.scope.signal.aborted) return;
    const parked = { reactor: this.reactor.name, subject, sequence, reason };
    await this.bucket.put(keyOf(parked), parked);
    this.parked.push(parked);
    log.error(parked, 'An event is parked');
  }

  /** Gives the reason when it has failed for good. */
  private async handle(message: LogMessage, retriesMs: number[]): Promise<string | undefined> {
    let handled = 0;
    let correlationId: string | undefined;
    for (let attempt = 0; ;) {
      try {
        const events = readEvents(message);
        correlationId = events[0]?.correlationId;
        for (const event of events.slice(handled)) {
          await this.reactor.react(event, this.context);
          handled++;
        }
        return undefined;
      } catch (error) {
        let wait = error instanceof DamagedLog ? undefined : retriesMs[attempt];
        // Being told to wait is no failure, so it uses up no attempt.
        if (error instanceof Postponed && wait !== undefined) wait = Math.max(wait, error.until.getTime() - Date.now());
        else attempt++;
        log.info(
          { reactor: this.reactor.name, sequence: message.seq, correlationId, attempt, err: error },
          'A reaction failed',
        );
        if (wait !== undefined) await pause(wait, this.scope.signal);
        if (wait === undefined || this.scope.signal.aborted) return messageOf(error);
      }
    }
  }

  private async unparkNowAndThen(): Promise<void> {
    while (!this.scope.signal.aborted) {
      await this.unparkAll();
      await pause(this.patience.unparkEveryMs, this.scope.signal);
    }
  }

  private async unparkAll(): Promise<void> {
    const subjects = new Set(this.parked.map(({ subject }) => subject));
    await Promise.all([...subjects].map((subject) => this.inOrder(subject, () => this.unpark(subject))));
  }

  private async unpark(subject: string): Promise<void> {
    for (const parked of this.parked.filter((candidate) => candidate.subject === subject)) {
      const message = await this.connection.message(EVENTS, { seq: parked.sequence });
      const reason = message ? await this.handle(message, []) : 'It is missing from the log';
      if (reason !== undefined) return this.noteReason(parked, reason);
      await this.bucket.delete(keyOf(parked));
      this.parked = this.parked.filter((other) => other !== parked);
    }
  }

  private async noteReason(parked: ParkedEvent, reason: string): Promise<void> {
    if (reason === parked.reason || this.scope.signal.aborted) return;
    parked.reason = reason;
    await this.bucket.put(keyOf(parked), parked);
  }
}
