import { setTimeout as sleep } from 'node:timers/promises';
import { isAlive, type KnownProcess } from '#platform';

const PATIENCE_MS = 10_000;

/** Ends a process that is not our child, by force if asking does not. */
export async function endProcess(target: KnownProcess): Promise<void> {
  for (const signal of ['SIGINT', 'SIGKILL']) {
    try {
      if (isAlive(target)) process.kill(target.pid, signal);
    } catch (error) {
      if (isAlive(target)) throw error;
    }
    const deadline = Date.now() + PATIENCE_MS;
    while (isAlive(target) && Date.now() < deadline) await sleep(25);
  }
}
