import { readdir, readFile } from 'node:fs/promises';

const MARK = 'ADJUTANT_TURN';
const MAX_SWEEPS = 10;

/** Everything a turn starts inherits this. Unlike a process group, it survives `setsid` and a dead parent. */
export const markOf = (turnId: string): Record<string, string> => ({ [MARK]: turnId });

export async function processesOf(turnId: string): Promise<number[]> {
  const pids = (await readdir('/proc')).map(Number).filter(Number.isInteger);
  const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')));
  return pids.filter((_, index) => environments[index]?.split('\0').includes(`${MARK}=${turnId}`));
}

export async function killProcessesOf(turnId: string): Promise<void> {
  // A process may fork between being listed and being killed.
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const pids = await processesOf(turnId);
    if (!pids.length) return;
    for (const pid of pids) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch {
        // It ended by itself.
      }
    }
  }
}
