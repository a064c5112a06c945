import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { WebSocket } from 'ws';
import { MAX_SCREEN_REASON, ROUTES, ToScreen, type FromScreen } from '#worker-protocol';
import type { Desktop } from '../desktop/desktop.js';
import type { Link } from '../gateway/link.js';
import { reasonOf, tail, warn } from '../text.js';

/** An RFB paste of nothing, which also replaces what the driver copied within the desktop. */
const EMPTY_CLIPBOARD = Buffer.of(6, 0, 0, 0, 0, 0, 0, 0);
const BUTTONS_UP = Buffer.of(5, 0, 0, 0, 0, 0);
const CUT_OFF = 1006;
const MAX_UNSENT_BYTES = 256 * 1024;

/** Shows the desktop to viewers. A person drives only while their stream is open, so the agent is never left held. */
export class Screens {
  private readonly driving = new Map<WebSocket, () => void>();

  constructor(
    private readonly link: Pick<Link, 'dial'>,
    private readonly desktop: Pick<Desktop, 'open' | 'hold' | 'lendKey'>,
  ) {}

  get isDriven(): boolean {
    return this.driving.size > 0;
  }

  show(viewerId: string): void {
    this.serve(viewerId).catch((error: unknown) => warn(`A screen was not shown: ${reasonOf(error)}`));
  }

  private async serve(viewerId: string): Promise<void> {
    const stream = await this.link.dial(ROUTES.screens + viewerId);
    await once(
      stream.on('error', () => stream.terminate()),
      'open',
    );
    try {
      const display = connect(await this.desktop.open());
      await once(display, 'connect');
      if (stream.readyState === stream.OPEN) this.join(stream, display);
      else display.destroy();
    } catch (error) {
      tell(stream, { type: 'failed', reason: tail(reasonOf(error), MAX_SCREEN_REASON / 2) });
      stream.close();
    }
  }

  private join(stream: WebSocket, display: Socket): void {
    display.on('data', (data: Buffer) => {
      stream.send(data, () => display.resume());
      if (stream.bufferedAmount > MAX_UNSENT_BYTES) display.pause();
    });
    display.on('drain', () => stream.resume());
    display.on('error', () => display.destroy()).on('close', () => stream.terminate());
    stream.on('message', (data: Buffer, isBinary) => {
      if (!isBinary) this.obey(ToScreen.safeParse(JSON.parse(data.toString())).data, stream, display);
      else if (!display.write(data)) stream.pause();
    });
    stream.on('close', (code) => {
      // The gateway could not say what was held down. The display lets go of keys by itself, but not of buttons.
      if (code === CUT_OFF && this.driving.has(stream) && display.writable) display.write(BUTTONS_UP);
      this.release(stream, display);
      display.end().resume();
    });
  }

  private obey(order: ToScreen | undefined, stream: WebSocket, display: Socket): void {
    if (!order) return stream.terminate();
    this.release(stream, display);
    if (order.type === 'drive') {
      const undo = [this.desktop.hold(), this.desktop.lendKey(order.key)];
      this.driving.set(stream, () => undo.forEach((step) => step()));
    }
    tell(stream, { type: 'done' });
  }

  private release(stream: WebSocket, display: Socket): void {
    const undo = this.driving.get(stream);
    if (!undo) return;
    if (display.writable) display.write(EMPTY_CLIPBOARD);
    this.driving.delete(stream);
    undo();
  }
}

const tell = (stream: WebSocket, message: FromScreen): void => stream.send(JSON.stringify(message));
