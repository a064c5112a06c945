import { setTimeout as delay } from 'node:timers/promises';
import { Refusal } from '#contracts';

const WAITS_MS = [250, 1000, 3000];

/** `why` completes "I could not read the file:". */
export const fileProblem = (why: string): Refusal => new Refusal('file', why);

/** Slack's own file host. A stand-in for Slack serves files beside its API. */
export function isFileHost(address: string, apiUrl: string): boolean {
  if (!URL.canParse(address)) return false;
  const [url, api] = [new URL(address), new URL(apiUrl)];
  if (url.username || url.password) return false;
  if (/^slack(-gov)?\.com$/.test(api.hostname)) return url.origin === `https://files.${api.hostname}`;
  return (
    url.origin === 'https://files.slack.com' || (url.origin === api.origin && !url.pathname.startsWith(api.pathname))
  );
}

class Busy extends Error {
  constructor(
    status: number,
    readonly waitMs: number,
  ) {
    super(`Slack's file host answered ${status}`);
  }
}

/** Throws for an answer that may be better next time. */
export async function unlessBusy(response: Response): Promise<Response> {
  if (response.status !== 429 && response.status < 500) return response;
  await response.body?.cancel();
  throw new Busy(response.status, (Number(response.headers.get('retry-after')) || 0) * 1000);
}

/** Tries again after any failure but a refusal or the end of `signal`. */
export async function withRetries<T>(signal: AbortSignal, attempt: () => Promise<T>): Promise<T> {
  for (const wait of WAITS_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (error instanceof Refusal) throw error;
      await delay(Math.max(wait, error instanceof Busy ? error.waitMs : 0), undefined, { signal });
    }
  }
  return attempt();
}
