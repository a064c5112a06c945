import { Duplex } from 'node:stream';
import { z } from 'zod';
import type { Live } from './live.js';

const PIECE_BYTES = 256 * 1024;
const TAKE_MS = 60_000;
const BEAT_MS = 2000;
const FROZEN_MS = 15_000;

const LOST = 'The connection was lost.';

const Frame = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('bytes'), base64: z.string() }),
  z.object({ kind: z.literal('beat') }),
  z.object({ kind: z.literal('close'), reason: z.string().optional() }),
]);
type Frame = z.infer<typeof Frame>;

/**
 * One of the two ends of a byte stream between processes, over core NATS. A piece is sent only once the other end has
 * taken the one before, which keeps them in order and both buffers small. Nothing is stored, and nothing is sent
 * twice: a piece that may be lost closes the pipe. It never emits an error.
 */
export class Pipe extends Duplex {
  /** Gives a sentence for people, unless an end simply hung up. */
  readonly whenClosed = new Promise<string | undefined>((resolve) => this.once('close', () => resolve(this.reason)));
  private readonly peer: string;
  private readonly stopListening: () => void;
  private readonly beats = setInterval(() => void this.tell({ kind: 'beat' }, FROZEN_MS), BEAT_MS).unref();
  private reason?: string;
  private wanted?: (taken: boolean) => void;

  constructor(
    private readonly live: Live,
    id: string,
    end: 'near' | 'far',
  ) {
    super({ highWaterMark: PIECE_BYTES });
    this.peer = `pipe.${id}.${end === 'near' ? 'far' : 'near'}`;
    this.stopListening = live.listen(`pipe.${id}.${end}`, Frame, (frame) => this.receive(frame));
  }

  close(reason?: string): void {
    if (!this.destroyed) this.reason = reason;
    this.destroy();
  }

  /** Settles once the other end has all that was written so far, or the pipe has closed. */
  flush(): Promise<unknown> {
    return new Promise((resolve) => (this.writable ? this.write(Buffer.alloc(0), resolve) : resolve(undefined)));
  }

  override _read(): void {
    this.wanted?.(true);
  }

  override _writev(chunks: { chunk: Buffer }[], done: () => void): void {
    void this.send(Buffer.concat(chunks.map(({ chunk }) => chunk))).then(done);
  }

  override _final(done: () => void): void {
    done();
    this.close();
  }

  override _destroy(_error: Error | null, done: () => void): void {
    clearInterval(this.beats);
    this.wanted?.(false);
    try {
      this.stopListening();
      this.live.publish(this.peer, { kind: 'close', reason: this.reason } satisfies Frame);
    } catch {
      // This process has left NATS, which the other end's next beat shows.
    }
    done();
  }

  private async send(bytes: Buffer): Promise<void> {
    for (let at = 0; at < bytes.length && !this.destroyed; at += PIECE_BYTES) {
      await this.tell({ kind: 'bytes', base64: bytes.toString('base64', at, at + PIECE_BYTES) }, TAKE_MS);
    }
  }

  private async tell(frame: Frame, timeoutMs: number): Promise<void> {
    const heard = await this.live.request(this.peer, frame, z.boolean(), timeoutMs).catch(() => undefined);
    if (heard === undefined) this.close(LOST);
  }

  private receive(frame: Frame): boolean | Promise<boolean> {
    if (frame.kind === 'close') this.close(frame.reason);
    if (frame.kind !== 'bytes' || this.destroyed) return !this.destroyed;
    return new Promise((resolve) => {
      this.wanted = resolve;
      if (this.push(Buffer.from(frame.base64, 'base64'))) resolve(true);
    });
  }
}
