import { LRUCache } from 'lru-cache';

const MINUTE_MS = 60_000;
const MAX_SENDERS = 10_000;

/** How many a minute, and of what. docs/limits.md states each. */
export const RATES = {
  slackMessages: [600, 'messages from one person'],
  slackPresses: [1200, 'presses and forms from one person'],
  webhooks: [3000, 'webhooks from one GitHub account'],
  unsigned: [600, 'badly signed requests from one address'],
  probes: [3000, 'health and metrics requests from one address'],
  strangers: [6000, 'requests without a session from one address'],
  pages: [6000, 'page requests from one person'],
  pageOrders: [3000, 'orders on pages from one person'],
  gateway: [6000, 'gateway requests from one computer'],
  outbound: [30_000, 'outbound requests from one computer'],
  liveText: [60_000, 'live updates from one computer'],
} as const;

export type Rate = keyof typeof RATES;

export interface Excess {
  reason: string;
  /** Until the sender has a new allowance. */
  seconds: number;
  /** The same for all that one sender has refused in one minute. */
  minuteId: string;
}

/** Counts each sender's requests in this process, for a minute from their first. */
export class Rates {
  /** A table for each rate, so that a crowd of strangers cannot push out the count of a computer or a person. */
  private readonly tables: Partial<Record<Rate, LRUCache<string, { endsAt: number; count: number }>>> = {};

  /** Whole, or a minute that is added and taken away again may round up to 61 seconds. */
  now = (): number => Math.floor(performance.now());

  /** Counts one more, and gives nothing if that is within the limit. */
  excess(rate: Rate, sender: string): Excess | undefined {
    const [limit, what] = RATES[rate];
    const table = (this.tables[rate] ??= new LRUCache({ max: MAX_SENDERS }));
    const now = this.now();
    let minute = table.get(sender);
    if (!minute || minute.endsAt <= now) table.set(sender, (minute = { endsAt: now + MINUTE_MS, count: 0 }));
    if (++minute.count <= limit) return undefined;
    const seconds = Math.ceil((minute.endsAt - now) / 1000);
    const reason = `The limit is ${limit} ${what} in a minute. Try again in ${seconds} s.`;
    return { reason, seconds, minuteId: String(minute.endsAt) };
  }
}
