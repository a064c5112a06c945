import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import {
  FindScreen,
  HandBack,
  HoldComputer,
  RECENT_USE,
  Refusal,
  screenSubjects,
  TakeControl,
  ViewerOrder,
} from '#contracts';
import type { Message, Viewer, ViewerAnswer } from '#contracts';
import { causedBy, Live, type Context, type Pipe } from '#eventing';
import { KeyedQueue, logger, messageOf, Settings } from '#platform';
import { DriverKeys } from './driver-keys.js';
import { InputFilter } from './input-filter.js';
import { ScreenSocket } from './screen-socket.js';

const log = logger('screens');

const RECHECK_MS = 5000;
const SHORTEST_HOLD_MS = 6000;

const NOT_READY = 'The screen is not connected yet. Try again once it shows.';

/**
 * One person watching one computer. The `screen` aggregate decides who drives. This lets input through only after it
 * has won there and the agent is held, and stops the input before it gives either up.
 */
export class Viewing {
  private readonly filter = new InputFilter();
  private readonly socket: ScreenSocket;
  private readonly queue = new KeyedQueue();
  /** Set from asking for control until giving it up. */
  private key?: string;

  constructor(
    readonly seat: Viewer & { computerId: string },
    socket: WebSocket,
    private readonly pipe: Pipe,
    private readonly context: Context,
  ) {
    const { computerId, viewerId } = seat;
    this.socket = new ScreenSocket(socket, pipe, this.filter);
    const live = context.get(Live);
    const recheck = (): void => this.inBackground(() => this.recheck());
    const stops = [
      live.listen(screenSubjects.viewer(computerId, viewerId), ViewerOrder, (order) => this.obey(order)),
      live.watch('screen', computerId, recheck),
    ];
    const timers = [setInterval(recheck, RECHECK_MS), this.keepAwake()];
    pipe.once('close', () => {
      timers.forEach(clearInterval);
      stops.forEach((stop) => stop());
      this.inBackground(() => this.handBack('gone'));
    });
  }

  private async obey(order: ViewerOrder): Promise<ViewerAnswer> {
    try {
      if (order.type !== 'probe') {
        if (order.personId !== this.seat.personId) throw new Refusal('not-open', 'That screen is not yours.');
        await this.inTurn(() => (order.type === 'take-control' ? this.takeControl() : this.handBack('pressed')));
      }
      return { driving: this.key !== undefined };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { driving: this.key !== undefined, refusal: { code: error.code, message: error.message } };
    }
  }

  private async takeControl(): Promise<void> {
    if (this.key) return;
    if (!this.filter.isReady || this.pipe.destroyed) throw new Refusal('not-open', NOT_READY);
    const { computerId, ...viewer } = this.seat;
    const key = (this.key = this.context.get(DriverKeys).issue());
    try {
      await this.send(new TakeControl(computerId, { ...viewer, since: new Date().toISOString() }));
      await this.socket.order({ type: 'drive', key });
      this.filter.letDrive();
    } catch (error) {
      await this.handBack('gone');
      throw error;
    }
  }

  private async handBack(how: HandBack['data']['how']): Promise<void> {
    const { key, seat } = this;
    if (!key) return;
    try {
      this.socket.write(this.filter.stopDriving());
      // First, since a computer could keep the key alive by being slow to answer.
      this.context.get(DriverKeys).revoke(key);
      // A stream that closes lets go by itself.
      await this.socket.order({ type: 'release' }).catch(() => undefined);
      await this.send(new HandBack(seat.computerId, { viewerId: seat.viewerId, how }));
    } finally {
      this.key = undefined;
    }
  }

  /** Control is taken from a gateway that seemed dead. */
  private async recheck(): Promise<void> {
    if (!this.key) return;
    const { driver } = await this.context.send(new FindScreen(this.seat));
    if (driver?.viewerId !== this.seat.viewerId) await this.handBack('gone');
  }

  private keepAwake(): NodeJS.Timeout {
    const holdMs = Math.max(this.context.get(Settings).idleSeconds * 1000, SHORTEST_HOLD_MS);
    const hold = (): void => {
      const until = new Date(Date.now() + holdMs).toISOString();
      this.send(new HoldComputer(this.seat.computerId, { holder: RECENT_USE, until })).catch(this.note);
    };
    hold();
    return setInterval(hold, holdMs / 3);
  }

  private send(command: Message): Promise<unknown> {
    return causedBy({ causationId: randomUUID(), actor: this.seat.personId }, () => this.context.send(command));
  }

  private inTurn(work: () => Promise<void>): Promise<void> {
    return this.queue.run(this.seat.viewerId, work);
  }

  private inBackground(work: () => Promise<void>): void {
    this.inTurn(work).catch(this.note);
  }

  private readonly note = (error: unknown): void => log.info({ computerId: this.seat.computerId }, messageOf(error));
}
