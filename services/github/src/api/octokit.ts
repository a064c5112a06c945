import { Octokit } from '@octokit/core';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';

const DEADLINE_MS = 10_000;
const LONGEST_WAIT_SECONDS = 15;

// A limited request was not carried out, so even a write may be sent again. Longer waits are left to the caller.
const waitsOutLimit = (seconds: number, _options: unknown, _octokit: unknown, retries: number): boolean =>
  retries < 2 && seconds <= LONGEST_WAIT_SECONDS;

const throttle = {
  onRateLimit: waitsOutLimit,
  onSecondaryRateLimit: waitsOutLimit,
  // Writes stay a second apart, as GitHub asks. The plugin would hold each new comment for three.
  triggersNotification: (): boolean => false,
};

const fetchWithDeadline: typeof fetch = (url, init) =>
  fetch(url, { ...init, signal: AbortSignal.timeout(DEADLINE_MS) });

export function octokitAt(baseUrl: string): typeof Octokit {
  return Octokit.plugin(retry, throttling).defaults({
    baseUrl,
    userAgent: 'adjutant',
    request: { fetch: fetchWithDeadline },
    retry: { retries: 2, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    throttle,
  });
}
