import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { WebSocketServer } from 'ws';
import { Id, screenSubjects } from '#contracts';
import { Context, Live, Pipe } from '#eventing';
import { ROUTES } from '#worker-protocol';
import { Denial } from '../door/http.js';
import { Viewing } from './viewing.js';

export const MAX_VIEWERS = 16;
export const MAX_TABS = 4;

const MAX_FRAME_BYTES = 1024 * 1024;
const CLAIM_MS = 10_000;

/** The screens that this process relays. */
@Injectable()
export class Screens implements OnModuleDestroy {
  private readonly server = new WebSocketServer({ noServer: true, maxPayload: MAX_FRAME_BYTES });
  private readonly viewings = new Map<Pipe, Viewing>();

  constructor(
    private readonly context: Context,
    private readonly live: Live,
  ) {}

  onModuleDestroy(): void {
    for (const pipe of this.viewings.keys()) pipe.close('Adjutant is restarting.');
  }

  /** The subject holds the id that the worker's credential proved, so it finds only its own computer's viewers. */
  async accept(computerId: string, request: IncomingMessage, connection: Duplex, head: Buffer): Promise<void> {
    const viewerId = Id.safeParse(request.url?.slice(ROUTES.screens.length)).data;
    const pipeId = randomUUID();
    const pipe = new Pipe(this.live, pipeId, 'far');
    try {
      const subject = viewerId && screenSubjects.claim(computerId, viewerId);
      const personId = subject && (await this.live.request(subject, pipeId, Id.optional(), CLAIM_MS));
      if (!viewerId || !personId || pipe.destroyed)
        throw new Denial(404, 'Nobody asked this computer for that screen.');
      this.checkRoom(computerId, personId);
      this.server.handleUpgrade(request, connection, head, (socket) => {
        socket.on('error', () => socket.terminate());
        this.viewings.set(pipe, new Viewing({ computerId, viewerId, personId }, socket, pipe, this.context));
        pipe.once('close', () => this.viewings.delete(pipe));
      });
      // An upgrade that fails has been answered, and calls nothing.
      if (!this.viewings.has(pipe)) pipe.close('The computer closed its screen.');
    } catch (error) {
      pipe.close(error instanceof Denial ? error.message : undefined);
      throw error;
    }
  }

  private checkRoom(computerId: string, personId: string): void {
    const seats = [...this.viewings.values()].map(({ seat }) => seat).filter((seat) => seat.computerId === computerId);
    if (seats.filter((seat) => seat.personId === personId).length >= MAX_TABS) {
      throw new Denial(429, `You already have this screen open ${MAX_TABS} times. Close one of those tabs.`);
    }
    if (seats.length >= MAX_VIEWERS)
      throw new Denial(429, `This screen has ${MAX_VIEWERS} viewers, which is the most.`);
  }
}
