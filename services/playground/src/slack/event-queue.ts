import { randomUUID } from 'node:crypto';
import { logger } from '#platform';
import type { AppLine } from './app-line.js';
import { APP, TEAM } from './directory.js';
import type { Envelope, Failure } from './sockets.js';
import type { Table } from './table.js';

const log = logger('playground');
const RETRY_AFTER_MS = [0, 60_000, 300_000];

export type SlackEvent = { type: string } & Record<string, unknown>;

export interface QueuedEvent {
  id: string;
  time: number;
  event: SlackEvent;
  attempts: number;
  /** Why the last attempt failed, when Slack counts that against its retries. */
  failure?: Failure;
  /** Its channel is shared with another organisation. */
  shared?: boolean;
}

/** Keeps each event until the app acks it or Slack's retries run out. Time with no app connected uses none up. */
export class EventQueue {
  readonly #inFlight = new Set<string>();
  readonly #retries = new Map<string, NodeJS.Timeout>();
  #closed = false;

  constructor(
    private readonly table: Table<QueuedEvent>,
    private readonly line: AppLine,
  ) {
    line.sockets.on('connected', () => this.deliverAll());
  }

  get unacked(): number {
    return this.table.all().length;
  }

  publish(event: SlackEvent, shared = false): void {
    const id = `Ev${randomUUID()}`;
    this.table.set(id, { id, time: Math.floor(Date.now() / 1000), event, attempts: 0, shared });
    this.#deliver(id);
  }

  deliverAll(): void {
    this.table.all().forEach(({ id }) => this.#deliver(id));
  }

  close(): void {
    this.#closed = true;
    this.#retries.forEach((timer) => clearTimeout(timer));
  }

  #deliver(id: string): void {
    const queued = this.table.get(id);
    if (!queued || this.#inFlight.has(id) || !this.line.isOpen) return;
    clearTimeout(this.#retries.get(id));
    this.#retries.delete(id);
    this.#attempt(queued).catch((error: unknown) => log.error({ err: error }, 'could not deliver a Slack event'));
  }

  async #attempt(queued: QueuedEvent): Promise<void> {
    const { id, attempts } = queued;
    this.table.set(id, { ...queued, attempts: attempts + 1 });
    this.#inFlight.add(id);
    const outcome = await this.line.send(envelopeOf(queued));
    this.#inFlight.delete(id);
    if (this.#closed) return;
    if (outcome.acked) return this.table.delete(id);
    const failure = ['offline', 'closed'].includes(outcome.why) ? undefined : outcome.why;
    const delay = failure ? RETRY_AFTER_MS[attempts] : 0;
    if (delay === undefined) return this.table.delete(id);
    this.table.set(id, { ...queued, attempts: attempts + 1, failure });
    this.#retries.set(
      id,
      setTimeout(() => this.#deliver(id), delay),
    );
  }
}

const envelopeOf = ({ id, time, event, attempts, shared = false, failure = 'timeout' }: QueuedEvent): Envelope => ({
  envelope_id: randomUUID(),
  type: 'events_api',
  accepts_response_payload: false,
  retry_attempt: attempts,
  retry_reason: attempts ? failure : '',
  payload: {
    type: 'event_callback',
    team_id: TEAM.id,
    api_app_id: APP.id,
    event,
    event_id: id,
    event_time: time,
    is_ext_shared_channel: shared,
    authorizations: [{ enterprise_id: null, team_id: TEAM.id, user_id: APP.user, is_bot: true }],
  },
});
