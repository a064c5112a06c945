import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { LRUCache } from 'lru-cache';
import { WebSocketServer, type RawData, type WebSocket } from 'ws';
import { z } from 'zod';
import { APP } from './directory.js';

const PING_MS = 10_000;
const TICKET_MS = 30_000;
const MAX_CONNECTIONS = 10;

const ack = z.object({ envelope_id: z.string(), payload: z.unknown().optional() });

export interface Envelope {
  envelope_id: string;
  type: 'events_api' | 'interactive';
  payload: object;
  accepts_response_payload: boolean;
  retry_attempt?: number;
  retry_reason?: string;
}

export type Failure = 'offline' | 'closed' | 'timeout' | 'http_timeout' | 'http_error' | 'connection_failed';
export type Outcome = { acked: true; payload: unknown } | { acked: false; why: Failure };

interface Connection {
  socket: WebSocket;
  /** Open, but nothing passes either way: what a lost network looks like. */
  silent: boolean;
  awaited: Map<string, (outcome: Outcome) => void>;
}

/** The Socket Mode connections of the one app. */
export class Sockets extends EventEmitter<{ connected: []; closed: [] }> {
  readonly #server = new WebSocketServer({ noServer: true, autoPong: false });
  readonly #tickets = new LRUCache<string, true>({ max: 100, ttl: TICKET_MS });
  #connections: Connection[] = [];
  #turn = 0;
  opened = 0;

  get count(): number {
    return this.#connections.length;
  }

  /** A path that opens one connection. */
  issuePath(): string {
    const path = `/slack/link?ticket=${randomUUID()}`;
    this.#tickets.set(path, true);
    return path;
  }

  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const path = request.url ?? '';
    if (!this.#tickets.has(path)) return void socket.destroy();
    this.#tickets.delete(path);
    this.#server.handleUpgrade(request, socket, head, (opened) => this.#accept(opened));
  }

  /** Sends to one connection, taking them in turn, and waits for the ack. */
  send(envelope: Envelope, ackMs: number): Promise<Outcome> {
    const connection = this.#connections[this.#turn++ % this.count];
    if (!connection) return Promise.resolve({ acked: false, why: 'offline' });
    return new Promise((resolve) => {
      const deadline = setTimeout(() => settle({ acked: false, why: 'timeout' }), ackMs);
      const settle = (outcome: Outcome): void => {
        clearTimeout(deadline);
        connection.awaited.delete(envelope.envelope_id);
        resolve(outcome);
      };
      connection.awaited.set(envelope.envelope_id, settle);
      if (!connection.silent) connection.socket.send(JSON.stringify(envelope));
    });
  }

  drop(): void {
    for (const connection of this.#connections) {
      connection.socket.terminate();
      this.#forget(connection);
    }
  }

  silence(): void {
    for (const connection of this.#connections) connection.silent = true;
  }

  askToRefresh(): void {
    const notice = JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' });
    for (const { socket } of this.#connections) socket.send(notice);
  }

  close(): void {
    this.#server.close();
    this.drop();
  }

  #accept(socket: WebSocket): void {
    socket.on('error', () => socket.terminate());
    if (this.count >= MAX_CONNECTIONS) {
      socket.send(JSON.stringify({ type: 'disconnect', reason: 'too_many_websockets' }), () => socket.terminate());
      return;
    }
    const connection: Connection = { socket, silent: false, awaited: new Map() };
    const pings = setInterval(() => connection.silent || socket.ping(), PING_MS);
    socket.on('ping', (data) => connection.silent || socket.pong(data));
    socket.on('message', (data) => connection.silent || this.#receive(connection, data));
    socket.on('close', () => {
      clearInterval(pings);
      this.#forget(connection);
    });
    this.#connections.push(connection);
    this.opened++;
    socket.send(JSON.stringify({ type: 'hello', num_connections: this.count, connection_info: { app_id: APP.id } }));
    this.emit('connected');
  }

  #receive({ awaited }: Connection, data: RawData): void {
    try {
      const { envelope_id, payload } = ack.parse(JSON.parse(String(data)));
      awaited.get(envelope_id)?.({ acked: true, payload });
    } catch {
      // Slack ignores a frame that is not an ack.
    }
  }

  #forget(connection: Connection): void {
    this.#connections = this.#connections.filter((other) => other !== connection);
    for (const settle of connection.awaited.values()) settle({ acked: false, why: 'closed' });
    this.emit('closed');
  }
}
