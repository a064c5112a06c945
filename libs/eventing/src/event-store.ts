import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { AnyEvent, Id, idFrom, type Receipt, type StreamCommand } from '#contracts';
import { KeyedQueue } from '#platform';
import { Buckets, type Bucket } from './buckets.js';
import { currentCause } from './cause.js';
import { Connection, encode, EVENTS, isConflict, Unavailable } from './connection.js';
import type { Decider } from './decider.js';
import { aggregateOfType, DamagedLog, readCommit, subjectOf, type Commit, type LogMessage } from './log.js';

const SNAPSHOT_EVERY = 100;
const MAX_LOST_RACES = 100;

const Snapshot = z.object({ shape: z.number(), state: z.unknown(), version: z.number(), sequence: z.number() });

interface Loaded {
  state: unknown;
  version: number;
  sequence: number;
  /** Where each command since the snapshot is stored. Older ones are in the receipts bucket. */
  recent: Map<string, number>;
}

type AnyDecider = Decider<unknown, StreamCommand, AnyEvent>;

/** The id of a command that was given none: the same for every repeat of its cause. */
export function commandIdOf({ id, type, streamId }: StreamCommand): string {
  const cause = currentCause();
  return id ?? (cause ? idFrom(cause.causationId, type, streamId) : randomUUID());
}

/** Loads and appends to aggregates. Only the service that owns a decider can use it. */
@Injectable()
export class EventStore {
  private readonly cache = new LRUCache<string, Loaded>({ max: 5000 });
  private readonly turns = new KeyedQueue();
  private readonly snapshots: Bucket<z.infer<typeof Snapshot>>;
  private readonly receipts: Bucket<number>;

  constructor(
    private readonly connection: Connection,
    buckets: Buckets,
  ) {
    this.snapshots = buckets.open('snapshots', Snapshot);
    this.receipts = buckets.open('receipts', z.number());
  }

  async load<S, C extends StreamCommand, E extends AnyEvent>(
    decider: Decider<S, C, E>,
    streamId: string,
  ): Promise<S | undefined> {
    const subject = subjectOf(decider.name, Id.parse(streamId));
    return (await this.turns.run(subject, () => this.catchUp(decider, subject))).state as S | undefined;
  }

  run<S, C extends StreamCommand, E extends AnyEvent>(
    decider: Decider<S, C, E>,
    command: NoInfer<C>,
  ): Promise<Receipt> {
    const subject = subjectOf(decider.name, command.streamId);
    const commandId = commandIdOf(command);
    return this.turns.run(subject, async () => {
      for (let lost = 0; lost < MAX_LOST_RACES; lost++) {
        const loaded = await this.catchUp(decider, subject);
        const earlier = await this.receiptFor(subject, loaded, commandId);
        if (earlier) return earlier;
        const events = decider.decide(loaded.state as S | undefined, command);
        if (!events.length) return { sequence: loaded.sequence, events: [] };
        const receipt = await this.append(decider, subject, loaded, commandId, events);
        if (receipt) return receipt;
      }
      throw new Unavailable(`${subject} is too busy to take ${command.type}`);
    });
  }

  /** Gives nothing when another writer came first. */
  private async append(
    decider: AnyDecider,
    subject: string,
    loaded: Loaded,
    commandId: string,
    decided: AnyEvent[],
  ): Promise<Receipt | undefined> {
    // What could not be read back, or would be filed under another aggregate, must never be stored.
    const events = decided.map((event) => AnyEvent.parse(event));
    const stray = events.find(({ type }) => aggregateOfType(type) !== decider.name);
    if (stray) throw new Error(`${decider.name} cannot hold ${stray.type}`);

    const cause = currentCause() ?? { causationId: commandId, correlationId: commandId, actor: 'adjutant' };
    const commit: Commit = { version: loaded.version + 1, commandId, time: new Date().toISOString(), ...cause, events };
    // Before the append, so that a failed snapshot cannot make a stored command look failed.
    if (loaded.recent.size >= SNAPSHOT_EVERY) await this.snapshot(decider, subject, loaded);
    try {
      const expect = { lastSubjectSequence: loaded.sequence };
      const { seq } = await this.connection.jetstream.publish(subject, encode(commit), { expect });
      apply(decider, loaded, commit, seq);
      this.connection.nats.publish(`live.${subject}`);
      return { sequence: seq, events };
    } catch (error) {
      if (isConflict(error)) return undefined;
      throw error;
    }
  }

  private async catchUp(decider: AnyDecider, subject: string): Promise<Loaded> {
    const last = await this.connection.last(EVENTS, subject);
    const loaded = this.cache.get(subject) ?? (await this.restore(decider, subject, Boolean(last)));
    if (!last && loaded.version) throw new DamagedLog(`${subject} had ${loaded.version} versions and now has none`);
    while (last && loaded.sequence < last.seq) {
      const message: LogMessage = (await this.connection.next(EVENTS, subject, loaded.sequence)) ?? last;
      const commit = readCommit(message);
      if (commit.version !== loaded.version + 1) {
        throw new DamagedLog(`${subject} is damaged: version ${commit.version} follows version ${loaded.version}`);
      }
      apply(decider, loaded, commit, message.seq);
    }
    this.cache.set(subject, loaded);
    return loaded;
  }

  private async restore(decider: AnyDecider, subject: string, exists: boolean): Promise<Loaded> {
    const snapshot = exists && decider.snapshotShape ? await this.snapshots.get(subject) : undefined;
    return snapshot && snapshot.shape === decider.snapshotShape
      ? { state: snapshot.state, version: snapshot.version, sequence: snapshot.sequence, recent: new Map() }
      : { state: undefined, version: 0, sequence: 0, recent: new Map() };
  }

  private async snapshot({ snapshotShape: shape }: AnyDecider, subject: string, loaded: Loaded): Promise<void> {
    if (!shape) return;
    const { state, version, sequence, recent } = loaded;
    // Receipts first: a snapshot without them would let an old command run again.
    await Promise.all([...recent].map(([id, at]) => this.receipts.put(idFrom(subject, id), at)));
    await this.snapshots.put(subject, { shape, state, version, sequence });
    recent.clear();
  }

  private async receiptFor(subject: string, loaded: Loaded, commandId: string): Promise<Receipt | undefined> {
    const hasOlder = loaded.recent.size < loaded.version;
    const sequence =
      loaded.recent.get(commandId) ?? (hasOlder ? await this.receipts.get(idFrom(subject, commandId)) : undefined);
    if (sequence === undefined) return undefined;
    const message = await this.connection.message(EVENTS, { seq: sequence });
    if (!message) throw new DamagedLog(`Message ${sequence} of ${subject} is missing`);
    return { sequence, events: readCommit(message).events };
  }
}

function apply(decider: AnyDecider, loaded: Loaded, commit: Commit, sequence: number): void {
  loaded.state = commit.events.reduce((state, event) => decider.evolve(state, event), loaded.state);
  loaded.version = commit.version;
  loaded.sequence = sequence;
  loaded.recent.set(commit.commandId, sequence);
}
