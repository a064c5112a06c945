import type { WebSocket } from 'ws';
import { Refusal } from '#contracts';
import type { Pipe } from '#eventing';
import { messageOf } from '#platform';
import { FromScreen, type ToScreen } from '#worker-protocol';
import type { InputFilter } from './input-filter.js';

const MAX_UNSENT_BYTES = 256 * 1024;
/** A frame costs memory whatever its length, and an empty one fills no buffer. */
const MAX_UNSENT_FRAMES = 64;
const ANSWER_MS = 20_000;

const HUNG_UP = 'The computer closed its screen.';
const DEAF = 'The computer did not answer.';

/** Joins the socket that a worker dialled to one viewer's pipe. When either closes, so does the other. */
export class ScreenSocket {
  private answered?: () => void;
  private unsentFrames = 0;

  constructor(
    private readonly socket: WebSocket,
    private readonly pipe: Pipe,
    filter: InputFilter,
  ) {
    socket.on('close', () => pipe.close(HUNG_UP));
    socket.on('message', (data: Buffer, isBinary) => {
      if (!isBinary) this.hear(data.toString());
      else if (!pipe.destroyed) this.show(data);
    });
    pipe.on('data', (piece: Buffer) => {
      try {
        this.write(filter.pass(piece));
      } catch (error) {
        pipe.close(messageOf(error));
      }
    });
    pipe.once('close', () => {
      this.answered?.();
      this.write(filter.stopDriving());
      socket.resume();
      socket.close();
    });
  }

  write(bytes: Buffer): void {
    if (!bytes.length) return;
    this.socket.send(bytes, () => this.pipe.resume());
    if (this.socket.bufferedAmount > MAX_UNSENT_BYTES) this.pipe.pause();
  }

  /** Returns once the worker has done it. One that does not in time loses the stream, which undoes any order. */
  async order(order: ToScreen): Promise<void> {
    const timer = setTimeout(() => this.pipe.close(DEAF), ANSWER_MS);
    await new Promise<void>((resolve) => {
      this.answered = resolve;
      if (this.pipe.destroyed) resolve();
      else this.socket.send(JSON.stringify(order));
    });
    clearTimeout(timer);
    if (this.pipe.destroyed) throw new Refusal('not-open', 'The screen has closed.');
  }

  private show(frame: Buffer): void {
    this.unsentFrames++;
    const hasRoom = this.pipe.write(frame, () => {
      if (!--this.unsentFrames) this.socket.resume();
    });
    if (!hasRoom || this.unsentFrames >= MAX_UNSENT_FRAMES) this.socket.pause();
  }

  private hear(text: string): void {
    try {
      const message = FromScreen.parse(JSON.parse(text));
      if (message.type === 'done') this.answered?.();
      else this.pipe.close(message.reason);
    } catch {
      this.pipe.close('The computer sent something that is not part of a screen.');
    }
  }
}
