import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { WebSocketServer, type WebSocket } from 'ws';
import { Context } from '#eventing';
import { WorkerLine } from './worker-line.js';

const MAX_MESSAGE_BYTES = 512 * 1024;

/** The workers connected to this process: one for each computer, the newest. */
@Injectable()
export class Workers {
  private readonly server = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  private readonly sockets = new Map<string, WebSocket>();

  constructor(private readonly context: Context) {}

  accept(computerId: string, request: IncomingMessage, connection: Duplex, head: Buffer): void {
    this.server.handleUpgrade(request, connection, head, (socket) => {
      this.sockets.get(computerId)?.terminate();
      this.sockets.set(computerId, socket);
      socket.once('close', () => {
        if (this.sockets.get(computerId) === socket) this.sockets.delete(computerId);
      });
      new WorkerLine(computerId, socket, this.context);
    });
  }
}
