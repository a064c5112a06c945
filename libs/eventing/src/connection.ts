import { EventEmitter, once } from 'node:events';
import { connect, Events, NatsError, StorageType } from 'nats';
import type { JetStreamClient, JetStreamManager, MsgRequest, NatsConnection, StoredMsg, StreamConfig } from 'nats';
import { messageOf, natsAddressOf, OperatorError } from '#platform';
import { throughElections } from './elections.js';
import { sharedController } from './signals.js';

export const EVENTS = 'events';
export const TEXTS = 'texts';

const OLDEST_SERVER = '2.10.23';
const NO_MESSAGE = 10037;
const STREAM_NOT_FOUND = 10059;
// One server reports a lost race with the first code, a cluster with the second.
const CONFLICTS = [10071, 10164];
const TOO_FEW_SERVERS = [10005, 10023];
// A machine that dies closes no socket. This finds another server before the leases are taken for frozen.
const LEAVE_SILENT_SERVER = { pingInterval: 2000, maxPingOut: 3, timeout: 4000 };

/** Something that should be there did not answer. Trying again later may help. */
export class Unavailable extends Error {}

export const apiCodeOf = (error: unknown): number | undefined =>
  error instanceof NatsError ? error.api_error?.err_code : undefined;

export const isConflict = (error: unknown): boolean => CONFLICTS.includes(apiCodeOf(error) ?? 0);

export const lacksServers = (error: unknown): boolean => TOO_FEW_SERVERS.includes(apiCodeOf(error) ?? 0);

export const encode = (value: unknown): Uint8Array => Buffer.from(JSON.stringify(value));

/** One process's link to NATS. It reconnects for ever, and tells those who must start afresh when it drops. */
export class Connection {
  readonly jetstream: JetStreamClient;
  /** How many servers keep each new stream. */
  replicas = 1;
  private link = sharedController();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly nats: NatsConnection,
    readonly manager: JetStreamManager,
    readonly isClustered: boolean,
  ) {
    this.jetstream = manager.jetstream();
    void this.watchLink();
  }

  static async open(natsUrl: string | undefined, replicas?: number): Promise<Connection> {
    if (!natsUrl) throw new OperatorError('NATS_URL is not set');
    const { hosts, tls, user, password: pass } = natsAddressOf(natsUrl);
    const place = hosts.join(', ');
    const nats = await connect({
      servers: hosts,
      ...(pass ? { user, pass } : user ? { token: user } : {}),
      ...(tls && { tls: {} }),
      ...(hosts.length > 1 && LEAVE_SILENT_SERVER),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 200,
      noAsyncTraces: true,
    }).catch((error: unknown) => {
      throw new OperatorError(`Cannot connect to NATS at ${place}: ${messageOf(error)}`);
    });
    try {
      const { version = '', jetstream, cluster } = nats.info ?? {};
      if (version.localeCompare(OLDEST_SERVER, 'en', { numeric: true }) < 0) {
        throw new OperatorError(`NATS at ${place} is ${version}; Adjutant needs ${OLDEST_SERVER} or later`);
      }
      if (!jetstream) throw new OperatorError(`NATS at ${place} has no JetStream; start it with --jetstream`);
      if (!cluster && (replicas ?? 1) > 1) {
        throw new OperatorError(`ADJUTANT_NATS_REPLICAS is ${replicas}, but NATS at ${place} is not a cluster`);
      }
      const manager = await (cluster ? throughElections(nats) : nats).jetstreamManager().catch((error: unknown) => {
        if (!cluster) throw error;
        throw new OperatorError(`NATS at ${place} has no leader; start most of its servers (${messageOf(error)})`);
      });
      const connection = new Connection(nats, manager, Boolean(cluster));
      const ofLog = await connection.ensureStream(EVENTS, replicas ?? 1, { deny_delete: true, deny_purge: true });
      connection.replicas = Math.max(ofLog, replicas ?? 1);
      await connection.ensureStream(TEXTS, connection.replicas, {});
      return connection;
    } catch (error) {
      await nats.close();
      throw error;
    }
  }

  /** Aborted when the present link drops, since anything in flight on it may be lost. */
  get dropped(): AbortSignal {
    return this.link.signal;
  }

  async whenUp(signal: AbortSignal): Promise<void> {
    if (this.dropped.aborted) await once(this.changes, 'up', { signal });
  }

  async lastSequence(stream = EVENTS): Promise<number> {
    return (await this.manager.streams.info(stream)).state.last_seq;
  }

  last(stream: string, subject: string): Promise<StoredMsg | undefined> {
    return this.message(stream, { last_by_subj: subject });
  }

  next(stream: string, subject: string, after: number): Promise<StoredMsg | undefined> {
    // The server has taken `next_by_subj` since 2.9; the client's types leave it out.
    return this.message(stream, { seq: after + 1, next_by_subj: subject } as MsgRequest);
  }

  async message(stream: string, request: MsgRequest): Promise<StoredMsg | undefined> {
    try {
      return await this.manager.streams.getMessage(stream, request);
    } catch (error) {
      if (apiCodeOf(error) === NO_MESSAGE) return undefined;
      throw error;
    }
  }

  async subjects(stream: string, filter: string): Promise<string[]> {
    return Object.keys((await this.manager.streams.info(stream, { subjects_filter: filter })).state.subjects ?? {});
  }

  async close(): Promise<void> {
    if (!this.dropped.aborted) await this.nats.flush().catch(() => undefined);
    await this.nats.close();
    this.link.abort();
  }

  /** Gives the number of replicas that it has. */
  private async ensureStream(name: string, replicas: number, limits: Partial<StreamConfig>): Promise<number> {
    try {
      return (await this.manager.streams.info(name)).config.num_replicas;
    } catch (error) {
      if (apiCodeOf(error) !== STREAM_NOT_FOUND) throw error;
      const config = { name, subjects: [`${name}.>`], storage: StorageType.File, num_replicas: replicas, ...limits };
      await this.manager.streams.add(config).catch((refusal: unknown) => {
        if (!lacksServers(refusal)) throw refusal;
        throw new OperatorError(
          `NATS cannot keep ${replicas} replicas; start its servers, or lower ADJUTANT_NATS_REPLICAS (${messageOf(refusal)})`,
        );
      });
      return replicas;
    }
  }

  private async watchLink(): Promise<void> {
    for await (const { type } of this.nats.status()) {
      if (type === Events.Disconnect) this.link.abort();
      if (type === Events.Reconnect) {
        this.link = sharedController();
        this.changes.emit('up');
      }
    }
  }
}
