import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { CountTurns, DRAIN } from '#contracts';
import { EventingAdmin, Live, type RunningServices } from '#eventing';
import type { Settings } from '#platform';
import { withServices } from '../services/with-services.js';
import { tell } from '../system/terminal.js';

const POLL_MS = 200;
const ANSWER_MS = 5000;
/** A reactor that waits out a rate limit must not hold up the stop. It goes on at the next start. */
const POSTING_MS = 5000;

/** Keeps new turns in their queues until the running ones have ended, or the signal aborts. */
export const drain = (settings: Settings, signal: AbortSignal): Promise<void> =>
  withServices(settings, {}, async (services) => {
    const running = await holdAndCount(services);
    if (!running) return;
    const turns = running === 1 ? '1 turn' : `${running} turns`;
    tell(`Waiting up to ${settings.drainSeconds} seconds for ${turns} to end. Ctrl-C stops at once`);
    while (await holdAndCount(services)) await sleep(POLL_MS, undefined, { signal });
    const isPosting = async (): Promise<boolean> =>
      (await services.get(EventingAdmin).backlogs()).some(({ events }) => events > 0);
    for (const deadline = Date.now() + POSTING_MS; Date.now() < deadline && (await isPosting());) {
      await sleep(POLL_MS, undefined, { signal });
    }
  });

async function holdAndCount({ get, send }: RunningServices): Promise<number> {
  const agentsListen = await get(Live).request(DRAIN, {}, z.boolean(), ANSWER_MS);
  return agentsListen ? (await send(new CountTurns({}))).running : 0;
}
