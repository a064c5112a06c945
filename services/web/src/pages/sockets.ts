import { STATUS_CODES, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { WebSocketServer, type WebSocket } from 'ws';
import { Page } from '#contracts';
import { Context, Live } from '#eventing';
import { logger, messageOf, Settings } from '#platform';
import { isFromOwnPage } from '../access/origin.js';
import { excessOfVisitor } from '../too-fast.js';
import { admitRequest } from './admit.js';
import type { Subject, Visit } from './kind.js';
import { KINDS } from './kinds.js';
import { Repeater } from './repeat.js';

const log = logger('web');

const CHECK_MS = 2000;
const PING_MS = 15_000;
const CLOSING_MS = 1000;
const MAX_SOCKETS_EACH = 40;
/** Above the largest paste, which is refused further on with a reason. */
const MAX_MESSAGE_BYTES = 2 * 1024 * 1024;
const CLOSE_CODES = { done: 1000, tryAgain: 1013, notFound: 4404 };

const refuse = (connection: Duplex, status: number, reason = ''): void =>
  void connection.end(
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-length: ${reason.length}\r\n\r\n${reason}`,
    () => connection.destroy(),
  );

/** A phone that loses its network says nothing, and would keep control of a screen. */
function dropWhenSilent(socket: WebSocket): void {
  let heard = true;
  for (const sign of ['pong', 'message']) socket.on(sign, () => (heard = true));
  const pings = setInterval(() => {
    if (!heard) return socket.terminate();
    heard = false;
    socket.ping();
  }, PING_MS);
  socket.once('close', () => clearInterval(pings));
}

/** Every page's sockets: who may open one, and for how long it stays open. */
@Injectable()
export class PageSockets {
  private readonly server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  private readonly visits = new Set<Visit<Subject>>();

  constructor(
    private readonly context: Context,
    private readonly settings: Settings,
    private readonly live: Live,
  ) {}

  readonly upgrade = (request: IncomingMessage, connection: Duplex, head: Buffer): void => {
    connection.on('error', () => connection.destroy());
    this.accept(request, connection, head).catch((error: unknown) => {
      log.warn(`A page's socket could not be opened: ${messageOf(error)}`);
      refuse(connection, 503);
    });
  };

  closeAll(): void {
    this.server.close();
    for (const socket of this.server.clients) socket.terminate();
  }

  private async accept(request: IncomingMessage, connection: Duplex, head: Buffer): Promise<void> {
    const excess = await excessOfVisitor(request, this.context);
    if (excess) return refuse(connection, 429, excess.reason);
    if (!isFromOwnPage(this.settings.publicUrl, request.headers)) return refuse(connection, 403);
    const [, kind, id, name] = /^\/pages\/([^/]+)\/([^/]+)\/([^/]+)$/.exec(request.url ?? '') ?? [];
    const page = Page.safeParse({ kind, id }).data;
    const service = page && Object.entries(KINDS[page.kind].sockets).find(([known]) => known === name)?.[1];
    const admission = page && service && (await admitRequest(request, page, this.context));
    if (!page || !service || !admission) return refuse(connection, 404);
    const theirs = [...this.visits].filter(({ person }) => person.id === admission.person.id);
    if (theirs.length >= MAX_SOCKETS_EACH) {
      return refuse(connection, 429, `The limit is ${MAX_SOCKETS_EACH} open sockets for one person.`);
    }

    this.server.handleUpgrade(request, connection, head, (socket) => {
      const over = new AbortController();
      const visit = { ...admission, socket, closed: over.signal, context: this.context };
      // The visit ends at once, whether or not the browser answers the close.
      const end = (code: number): void => {
        over.abort();
        socket.close(code);
        setTimeout(() => socket.terminate(), CLOSING_MS).unref();
      };
      const fail = (error: unknown): void => {
        if (!over.signal.aborted) log.warn(`Closing a page's socket: ${messageOf(error)}`);
        end(CLOSE_CODES.tryAgain);
      };
      this.visits.add(visit);
      socket.on('error', () => over.abort());
      socket.once('close', () => {
        over.abort();
        this.visits.delete(visit);
      });
      dropWhenSilent(socket);
      this.keepChecking(visit, request, page, () => end(CLOSE_CODES.notFound)).catch(fail);
      service.serve(visit).then(() => end(CLOSE_CODES.done), fail);
    });
  }

  private async keepChecking(
    visit: Visit<Subject>,
    request: IncomingMessage,
    page: Page,
    turnOut: () => void,
  ): Promise<void> {
    const checks = new Repeater(CHECK_MS, visit.closed);
    const stops = [
      this.live.watch('person', visit.person.id, checks.nudge),
      this.live.watch(page.kind, page.id, checks.nudge),
      ...visit.person.workspaceIds.map((id) => this.live.watch('workspace', id, checks.nudge)),
    ];
    try {
      await checks.run(async () => {
        const admission = await admitRequest(request, page, this.context);
        if (admission) Object.assign(visit, admission);
        else turnOut();
      });
    } finally {
      stops.forEach((stop) => stop());
    }
  }
}
