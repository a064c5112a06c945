import type { ValueProvider } from '@nestjs/common';
import type { Message } from '#contracts';
import type { Context } from './context.js';
import { sendAll } from './reactor.js';
import { pause } from './signals.js';

type Tick = (now: Date, context: Context) => Promise<Message[] | void>;

export class Timer {
  constructor(
    readonly name: string,
    private readonly everyMs: number,
    private readonly tick: Tick,
  ) {}

  async runUntil(signal: AbortSignal, context: Context): Promise<void> {
    while (!signal.aborted) {
      await sendAll(this.name, (await this.tick(new Date(), context)) ?? [], context);
      await pause(this.everyMs, signal);
    }
  }
}

/** Looks, on one process at a time, for what has come due. Due times live in events, so a restart loses none. */
export const timer = (name: string, everyMs: number, tick: Tick): ValueProvider => ({
  provide: `timer:${name}`,
  useValue: new Timer(name, everyMs, tick),
});
