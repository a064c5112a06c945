import { setTimeout as delay } from 'node:timers/promises';
import { isAlive, readIfPresent, type KnownProcess } from '#platform';

const CLOSE_MS = 25_000;

function read({ pid }: KnownProcess, file: string): string {
  try {
    return readIfPresent(`/proc/${pid}/${file}`) ?? '';
  } catch {
    // It ended as it was read.
    return '';
  }
}

/** Chromium saves new logins only every half minute, and when it is asked to quit. One of its helpers does that. */
export async function closeBrowsers(family: KnownProcess[], ask: (pid: number) => void): Promise<void> {
  const all = family.filter((member) => read(member, 'comm') === 'chromium\n');
  for (const member of all) if (!read(member, 'cmdline').includes('--type=')) ask(member.pid);
  for (const deadline = Date.now() + CLOSE_MS; all.some(isAlive) && Date.now() < deadline;) await delay(50);
}
