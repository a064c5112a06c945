import { EventEmitter, once } from 'node:events';
import { BrowserProxy } from './browser-proxy.js';
import { Display } from './display.js';
import type { Place } from './set-up.js';

/** An agent's spell at the screen. `interrupted` fires when a person takes over. */
export type Spell<T> = (display: Display, interrupted: AbortSignal) => Promise<T>;

/** A computer's one desktop. Nothing runs until it is first used, and each use starts it again if it has died. */
export class Desktop {
  private readonly proxy: BrowserProxy;
  private readonly events = new EventEmitter<{ released: [] }>();
  private readonly holds = new Set<object>();
  private current: Promise<Display | undefined> = Promise.resolve(undefined);
  private lastSpell: Promise<unknown> = Promise.resolve();
  private interruption = new AbortController();

  constructor(
    private readonly place: Place,
    gatewaySocket: string,
  ) {
    this.proxy = new BrowserProxy(gatewaySocket);
  }

  /** Gives the path of its RFB socket. A failure is worded for people. */
  async open(): Promise<string> {
    return (await this.display()).socket;
  }

  /** A PNG for a person, which waits for no spell. There is none while someone drives, unless `isTheirs`. */
  async screenshot(isTheirs: boolean): Promise<Buffer | undefined> {
    const picture = await (await this.display()).screenshot();
    return this.holds.size && !isTheirs ? undefined : picture;
  }

  /** Lets the desktop's programs reach the web with a key of the gateway's. The answer takes it back. */
  lendKey(key: string): () => void {
    return this.proxy.lend(key);
  }

  /** Keeps agents off while a person drives: a running spell is interrupted, and others wait. The answer lets go. */
  hold(): () => void {
    const hold = {};
    this.holds.add(hold);
    this.interruption.abort();
    return () => {
      if (this.holds.delete(hold)) this.events.emit('released');
    };
  }

  /** Spells run one at a time, in order. One that is cancelled while it waits never begins. */
  use<T>(cancelled: AbortSignal, spell: Spell<T>): Promise<T> {
    const done = this.lastSpell.then(async () => {
      for (;;) {
        cancelled.throwIfAborted();
        const display = await this.display();
        if (!this.holds.size) return spell(display, (this.interruption = new AbortController()).signal);
        await once(this.events, 'released', { signal: cancelled });
      }
    });
    this.lastSpell = done.catch(() => undefined);
    return done;
  }

  /** Gives the browser time to save its logins. */
  async close(): Promise<void> {
    await (await this.current)?.close();
  }

  private display(): Promise<Display> {
    const next = this.current.then(async (last) => {
      if (last?.isAlive) return last;
      await last?.close();
      return Display.start(this.place, await this.proxy.listen());
    });
    this.current = next.catch(() => undefined);
    return next;
  }
}
