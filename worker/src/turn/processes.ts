import { readdir, readFile } from 'node:fs/promises';

const MARK = 'ADJUTANT_TURN';
const MAX_SWEEPS = 10;

/** Everything a turn starts inherits this. Unlike a process group, it survives `setsid` and a dead parent. */
export const markOf = (turnId: string): Record<string, string> => ({ [MARK]: turnId });

const allProcesses = async (): Promise<number[]> => (await readdir('/proc')).map(Number).filter(Number.isInteger);

export async function processesOf(turnId: string): Promise<number[]> {
  const pids = await allProcesses();
  const environments = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '')));
  return pids.filter((_, index) => environments[index]?.split('\0').includes(`${MARK}=${turnId}`));
}

/** Nothing for a process that has ended. */
export async function statusOf(pid: number): Promise<{ parent: number; session: number } | undefined> {
  const stat = await readFile(`/proc/${pid}/stat`, 'latin1').catch(() => '');
  const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return state && state !== 'Z' ? { parent: Number(parent), session: Number(session) } : undefined;
}

/** The processes of these sessions, and their descendants in others, as a browser that a test starts is. */
export async function familyOf(sessions: number[], heads: number[] = []): Promise<Set<number>> {
  const pids = sessions.length || heads.length ? await allProcesses() : [];
  const statuses = await Promise.all(pids.map(statusOf));
  const family = new Set(pids.filter((_, index) => sessions.some((session) => session === statuses[index]?.session)));
  for (const head of heads) family.add(head);
  for (const member of family) {
    for (const child of pids.filter((_, index) => statuses[index]?.parent === member)) family.add(child);
  }
  return family;
}

async function killEach(find: () => Promise<number[]>): Promise<void> {
  // A process may fork between being listed and being killed.
  for (let sweep = 0; sweep < MAX_SWEEPS; sweep++) {
    const pids = await find();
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

export const killSession = (session: number): Promise<void> => killEach(async () => [...(await familyOf([session]))]);

export const killProcessesOf = (turnId: string, sparedSessions: number[] = []): Promise<void> =>
  killEach(async () => {
    const pids = await processesOf(turnId);
    const spared = await familyOf(sparedSessions);
    return pids.filter((pid) => !spared.has(pid));
  });
