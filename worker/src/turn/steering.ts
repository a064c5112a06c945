import type { CopilotSession, SessionEvent } from '@github/copilot-sdk';
import type { Steer } from '#worker-protocol';
import { reasonOf, warn } from '../text.js';

/** Hands messages to a running turn, one at a time, and says of each once it is in the session's history. */
export class Steering {
  private readonly offered = new Set<string>();
  private readonly waiting: Steer[] = [];
  private readonly inHistory = new Set<string>();
  private sending?: { id: string; messageId?: string };
  private session?: CopilotSession;

  constructor(private readonly listener: { taken(id: string): void; settled(): void }) {}

  /** The runtime has a message that the model has yet to see, so its being idle is not the end of the turn. */
  get isPending(): boolean {
    return this.sending !== undefined;
  }

  offer(steer: Steer): void {
    if (this.offered.has(steer.id)) return;
    this.offered.add(steer.id);
    this.waiting.push(steer);
    this.sendNext();
  }

  open(session: CopilotSession): void {
    this.session = session;
    this.sendNext();
  }

  /** What has not been taken stays queued outside, and becomes the next turn. */
  close(): void {
    this.session = undefined;
  }

  follow(event: SessionEvent): void {
    if (event.type !== 'user.message' || !event.data.messageId) return;
    this.inHistory.add(event.data.messageId);
    this.confirm();
  }

  private sendNext(): void {
    const steer = this.session && !this.sending ? this.waiting.shift() : undefined;
    if (!steer) return;
    this.sending = { id: steer.id };
    this.session?.send({ prompt: steer.prompt, mode: 'immediate' }).then(
      (messageId) => {
        this.sending = { id: steer.id, messageId };
        this.confirm();
      },
      (error: unknown) => {
        warn(`A message could not steer its turn: ${reasonOf(error)}`);
        this.sending = undefined;
        // Later messages must not overtake it.
        this.close();
        this.listener.settled();
      },
    );
  }

  /** The event may come before or after the answer that gives its id. */
  private confirm(): void {
    if (!this.sending?.messageId || !this.inHistory.has(this.sending.messageId)) return;
    this.listener.taken(this.sending.id);
    this.sending = undefined;
    this.sendNext();
    this.listener.settled();
  }
}
