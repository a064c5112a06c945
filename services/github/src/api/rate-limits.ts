import { setTimeout as delay } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Fetch } from './conditional.js';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
/** A longer wait is left to the caller. */
const LONGEST_WAIT_MS = 15 * SECOND;
const ATTEMPTS = 3;

interface Hold {
  until: number;
  /** How many requests in a row were turned away. */
  strikes: number;
}

/** How long GitHub wants no more requests, by its own clock. `strikes` is 0 when this request was served. */
export function waitAfter(headers: Headers, strikes: number, now: number): number {
  const asked = Number(headers.get('retry-after')) * SECOND;
  if (strikes && asked > 0) return Math.min(asked, HOUR);
  const reset = Number(headers.get('x-ratelimit-reset')) * SECOND;
  if (headers.get('x-ratelimit-remaining') === '0' && reset > 0) {
    const left = reset - (Date.parse(headers.get('date') ?? '') || now);
    return Math.min(Math.max(left, 0), HOUR) + SECOND;
  }
  return strikes ? Math.min(MINUTE * 2 ** (strikes - 1), HOUR) : 0;
}

/** The app has one quota, and so has each account that installed it. */
function quotaOf(url: string, authorization: string | null): string {
  if (!authorization) return 'anonymous';
  if (/^bearer /i.test(authorization)) return 'app';
  const owner = /\/repos\/([^/]+)\//.exec(new URL(url).pathname)?.[1];
  return owner ? `account ${owner.toLowerCase()}` : authorization;
}

async function isTurnedAway(response: Response): Promise<boolean> {
  const { status, headers } = response;
  if (status !== 403) return status === 429;
  if (headers.has('retry-after') || headers.get('x-ratelimit-remaining') === '0') return true;
  return /rate limit/i.test(await response.clone().text());
}

const comeBackIn = (ms: number): Response =>
  Response.json(
    { message: 'A rate limit is in force' },
    { status: 429, headers: { 'retry-after': String(Math.ceil(ms / SECOND)) } },
  );

/**
 * Sends nothing on a quota while a primary or secondary limit holds, since GitHub may ban an app that does. A request
 * that was turned away did nothing, so even a write is sent again. One that cannot wait gets a 429 with `retry-after`.
 */
export function withinRateLimits(send: Fetch): Fetch {
  const holds = new LRUCache<string, Hold>({ max: 1000 });
  return async (url, init) => {
    const quota = quotaOf(url, new Headers(init.headers).get('authorization'));
    const left = (): number => (holds.get(quota)?.until ?? 0) - Date.now();
    for (let attempt = 0; attempt < ATTEMPTS && left() <= LONGEST_WAIT_MS; attempt++) {
      if (left() > 0) await delay(left() + 10);
      if (left() > 0) continue;
      const before = holds.get(quota)?.strikes ?? 0;
      const response = await send(url, init);
      const strikes = (await isTurnedAway(response)) ? before + 1 : 0;
      const wait = Math.max(waitAfter(response.headers, strikes, Date.now()), left());
      if (wait > 0) holds.set(quota, { until: Date.now() + wait, strikes });
      else holds.delete(quota);
      if (!strikes) return response;
      void response.body?.cancel().catch(() => undefined);
    }
    return comeBackIn(Math.max(left(), SECOND));
  };
}
