import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AskAnswer, FindScreen, Id, Refusal, screenSubjects, ViewerAnswer, WakeScreen } from '#contracts';
import type { ScreenState, Viewer } from '#contracts';
import { Context, Live, Pipe } from '#eventing';
import { followScreen } from './follow-screen.js';

const ANSWER_MS = 30_000;
const ASK_AGAIN_MS = 200;

const ASLEEP = 'This computer is asleep.';
const TOO_OLD = 'This computer is too old to show its screen. Stop it, or update it, and open the screen again.';
const NO_ANSWER = 'The computer did not answer. Try again.';
const NOT_OPEN = 'The screen is not connected. Try again once it shows.';

/** One viewer at one computer. */
export type Seat = Viewer & { computerId: string };

/** `stream` carries RFB from the server's greeting on. Closing it hands back control. */
export type OpenScreen = Seat & { stream: Pipe };

/** The web service's way to computers' screens. It does not ask whether a person may see one: its caller must. */
@Injectable()
export class ScreenRelay implements OnModuleDestroy {
  private readonly streams = new Map<string, Pipe>();

  constructor(
    private readonly context: Context,
    private readonly live: Live,
  ) {}

  onModuleDestroy(): void {
    for (const stream of this.streams.values()) stream.close('Adjutant is restarting.');
  }

  /** Waits for a computer that is waking. Refused with `asleep`, `too-old` or `no-answer`. */
  async open({ computerId, personId }: Omit<Seat, 'viewerId'>): Promise<OpenScreen> {
    const viewerId = randomUUID();
    let stream: Pipe | undefined;
    let onClaim = (): void => undefined;
    const claimed = new Promise<void>((resolve) => (onClaim = resolve));
    const stopListening = this.live.listen(screenSubjects.claim(Id.parse(computerId), viewerId), Id, (pipeId) => {
      if (stream) return undefined;
      stream = new Pipe(this.live, pipeId, 'near');
      onClaim();
      return personId;
    });
    try {
      await this.ask(computerId, viewerId);
      await Promise.race([claimed, delay(ANSWER_MS, undefined, { ref: false })]);
    } catch (error) {
      stream?.close();
      throw error;
    } finally {
      stopListening();
    }
    if (!stream) throw new Refusal('no-answer', NO_ANSWER);
    this.streams.set(viewerId, stream);
    void stream.whenClosed.then(() => this.streams.delete(viewerId));
    return { computerId, personId, viewerId, stream };
  }

  /** Calls `listener` with the state as it is, and then with each change. Returns how to stop. */
  follow(computerId: string, listener: (state: ScreenState) => void): () => void {
    return followScreen(computerId, listener, this.context);
  }

  async wake(computerId: string): Promise<void> {
    await this.context.send(new WakeScreen({ computerId }));
  }

  /** Once it returns, the agent is held and this viewer's keys count. Refused with `has-driver` or `not-open`. */
  takeControl(seat: Seat): Promise<void> {
    return this.order('take-control', seat);
  }

  handBack(seat: Seat): Promise<void> {
    return this.order('hand-back', seat);
  }

  private async ask(computerId: string, viewerId: string): Promise<void> {
    for (const deadline = Date.now() + ANSWER_MS; Date.now() < deadline; await delay(ASK_AGAIN_MS)) {
      const { power } = await this.context.send(new FindScreen({ computerId }));
      if (power === 'asleep') throw new Refusal('asleep', ASLEEP);
      const answer = await this.live.request(screenSubjects.ask(computerId), viewerId, AskAnswer, ANSWER_MS);
      if (answer === 'too-old') throw new Refusal('too-old', TOO_OLD);
      if (answer) return;
    }
    throw new Refusal('no-answer', NO_ANSWER);
  }

  private async order(type: 'take-control' | 'hand-back', { computerId, viewerId, personId }: Seat): Promise<void> {
    if (!Id.safeParse(viewerId).success) throw new Refusal('not-open', NOT_OPEN);
    // What was typed before the press belongs before it.
    await this.streams.get(viewerId)?.flush();
    const subject = screenSubjects.viewer(Id.parse(computerId), viewerId);
    const answer = await this.live.request(subject, { type, personId }, ViewerAnswer, ANSWER_MS);
    if (answer?.refusal) throw new Refusal(answer.refusal.code, answer.refusal.message);
    if (!answer && type === 'take-control') throw new Refusal('not-open', NOT_OPEN);
  }
}
