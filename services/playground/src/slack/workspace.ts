import { join } from 'node:path';
import { ACK_MS, AppLine } from './app-line.js';
import { EventQueue } from './event-queue.js';
import { Faults } from './faults.js';
import { Files } from './files/files.js';
import { Interactions } from './interactions.js';
import type { Author } from './message.js';
import { Messages } from './messages.js';
import { Sockets } from './sockets.js';
import { Table } from './table.js';
import { loadTokens, type Tokens } from './tokens.js';
import { Views } from './views.js';

const CALLS_KEPT = 5000;

export interface WorkspaceOptions {
  dir: string;
  origin: string;
  onChange: () => void;
  /** How long a press or a form waits for its ack, and its trigger lasts. */
  ackSeconds?: number;
}

export interface Session extends Author {
  channel: string;
  thread_ts: string;
  status: 'processing' | 'active' | 'suspended' | 'closed';
  title?: string;
}

export interface Call {
  method: string;
  args: Record<string, unknown>;
  ok: boolean;
  error?: string;
  details?: string[];
  fault?: string;
  /** When it was answered, in milliseconds since 1970, with a fraction. */
  at: number;
}

/** All that the local Slack holds. */
export class Workspace {
  readonly origin: string;
  readonly tokens: Tokens;
  readonly sockets = new Sockets();
  readonly faults = new Faults();
  readonly line: AppLine;
  readonly events: EventQueue;
  readonly messages: Messages;
  readonly files: Files;
  readonly views: Views;
  /** By thread. */
  readonly sessions: Table<Session>;
  /** What has been changed about a person or a channel, by id and under Slack's names. */
  readonly attributes: Table<Record<string, unknown>>;
  readonly interactions: Interactions;
  readonly calls: Call[] = [];
  /** What the bot token is said to have, in place of the manifest's scopes. */
  scopes?: string[];
  readonly #onChange: () => void;

  constructor({ dir, origin, onChange, ackSeconds = ACK_MS / 1000 }: WorkspaceOptions) {
    const table = <Row>(name: string): Table<Row> => new Table(join(dir, `${name}.jsonl`), onChange);
    this.origin = origin;
    this.tokens = loadTokens(dir);
    this.attributes = table('attributes');
    this.line = new AppLine(this.sockets, table('request-url'), this.tokens.signingSecret);
    this.events = new EventQueue(table('events'), this.line);
    this.messages = new Messages(table('messages'), this.events, (id) => !!this.attributes.get(id)?.is_ext_shared);
    this.files = new Files(table('files'), join(dir, 'files'), origin);
    this.views = new Views(table('views'));
    this.sessions = table('sessions');
    this.interactions = new Interactions(this.line, origin, ackSeconds * 1000);
    this.#onChange = onChange;
    this.sockets.on('connected', onChange).on('closed', onChange);
    this.events.deliverAll();
  }

  record(call: Omit<Call, 'at'>): void {
    const at = performance.timeOrigin + performance.now();
    if (this.calls.push({ ...call, at }) > CALLS_KEPT) this.calls.shift();
    this.#onChange();
  }
}
