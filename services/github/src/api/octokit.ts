import { Octokit } from '@octokit/core';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { conditional, type Fetch } from './conditional.js';
import { withinRateLimits } from './rate-limits.js';

const DEADLINE_MS = 10_000;

const never = (): boolean => false;

// The plugin only keeps writes a second apart, as GitHub asks. It would hold each new comment for three, and would
// go on sending other requests while one waits out a limit.
const throttle = { onRateLimit: never, onSecondaryRateLimit: never, triggersNotification: never };

const fetchWithDeadline: Fetch = (url, init) => fetch(url, { ...init, signal: AbortSignal.timeout(DEADLINE_MS) });

export function octokitAt(baseUrl: string): typeof Octokit {
  return Octokit.plugin(retry, throttling).defaults({
    baseUrl,
    userAgent: 'adjutant',
    request: { fetch: conditional(withinRateLimits(fetchWithDeadline)) },
    retry: { retries: 2, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    throttle,
  });
}
