import { EventEmitter, once } from 'node:events';
import { connect, Events, NatsError, StorageType } from 'nats';
import type { JetStreamClient, JetStreamManager, MsgRequest, NatsConnection, StoredMsg } from 'nats';
import { messageOf, OperatorError } from '#platform';
import { sharedController } from './signals.js';

export const EVENTS = 'events';
export const TEXTS = 'texts';

const OLDEST_SERVER = '2.10.23';
const NO_MESSAGE = 10037;
const STREAM_NOT_FOUND = 10059;
// One server reports a lost race with the first code, a cluster with the second.
const CONFLICTS = [10071, 10164];

/** Something that should be there did not answer. Trying again later may help. */
export class Unavailable extends Error {}

export const apiCodeOf = (error: unknown): number | undefined =>
  error instanceof NatsError ? error.api_error?.err_code : undefined;

export const isConflict = (error: unknown): boolean => CONFLICTS.includes(apiCodeOf(error) ?? 0);

export const encode = (value: unknown): Uint8Array => Buffer.from(JSON.stringify(value));

/** One process's link to NATS. It reconnects for ever, and tells those who must start afresh when it drops. */
export class Connection {
  readonly jetstream: JetStreamClient;
  private link = sharedController();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  constructor(
    readonly nats: NatsConnection,
    readonly manager: JetStreamManager,
  ) {
    this.jetstream = nats.jetstream();
    void this.watchLink();
  }

  static async open(natsUrl: string | undefined): Promise<Connection> {
    if (!natsUrl) throw new OperatorError('NATS_URL is not set');
    const url = new URL(natsUrl);
    const [user, pass] = [url.username, url.password].map(decodeURIComponent);
    const nats = await connect({
      servers: url.host,
      ...(pass ? { user, pass } : user ? { token: user } : {}),
      ...(url.protocol === 'tls:' && { tls: {} }),
      maxReconnectAttempts: -1,
      reconnectTimeWait: 200,
      noAsyncTraces: true,
    }).catch((error: unknown) => {
      throw new OperatorError(`Cannot connect to NATS at ${url.host}: ${messageOf(error)}`);
    });
    try {
      const { version = '', jetstream } = nats.info ?? {};
      if (version.localeCompare(OLDEST_SERVER, 'en', { numeric: true }) < 0) {
        throw new OperatorError(`NATS at ${url.host} is ${version}; Adjutant needs ${OLDEST_SERVER} or later`);
      }
      if (!jetstream) throw new OperatorError(`NATS at ${url.host} has no JetStream; start it with --jetstream`);
      const connection = new Connection(nats, await nats.jetstreamManager());
      await connection.ensureStream(EVENTS, { deny_delete: true, deny_purge: true });
      await connection.ensureStream(TEXTS, {});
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

  async lastSequence(): Promise<number> {
    return (await this.manager.streams.info(EVENTS)).state.last_seq;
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

  async close(): Promise<void> {
    if (!this.dropped.aborted) await this.nats.flush().catch(() => undefined);
    await this.nats.close();
    this.link.abort();
  }

  private async ensureStream(name: string, limits: { deny_delete?: boolean; deny_purge?: boolean }): Promise<void> {
    try {
      await this.manager.streams.info(name);
    } catch (error) {
      if (apiCodeOf(error) !== STREAM_NOT_FOUND) throw error;
      await this.manager.streams.add({ name, subjects: [`${name}.>`], storage: StorageType.File, ...limits });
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
