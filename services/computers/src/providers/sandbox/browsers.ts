import { setTimeout as delay } from 'node:timers/promises';
import { isAlive, readIfPresent, type KnownProcess } from '#platform';

const CLOSE_MS = 8000;

/** Chromium's helpers have its name too, and each says which type it is. */
function isBrowser({ pid }: KnownProcess): boolean {
  try {
    const isChromium = readIfPresent(`/proc/${pid}/comm`) === 'chromium\n';
    return isChromium && !readIfPresent(`/proc/${pid}/cmdline`)?.includes('--type=');
  } catch {
    return false;
  }
}

/** Chromium saves new logins only every half minute, and when it is asked to quit. */
export async function closeBrowsers(family: KnownProcess[], ask: (pid: number) => void): Promise<void> {
  const browsers = family.filter(isBrowser);
  for (const { pid } of browsers) ask(pid);
  for (const deadline = Date.now() + CLOSE_MS; browsers.some(isAlive) && Date.now() < deadline;) await delay(50);
}
