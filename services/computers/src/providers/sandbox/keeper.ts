import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import { causeIn, clip, isAlive, readIfPresent, startOf, writePrivateFile, type KnownProcess } from '#platform';
import { closeBrowsers } from './browsers.js';
import type { Disk } from './disk.js';
import { SYSTEM_PATH } from './guest.js';

const LOG = 'worker.log';
const START_MS = 30_000;
const END_MS = 10_000;

/**
 * The keeper is the shell on the host that a computer lives and dies with. It goes ahead only once it is told that
 * it is on record, so a crash leaves no stray. It closes the descriptors that this process was itself started with,
 * which would lead out of the sandbox. Output passes through a pipe into two files of a megabyte each.
 */
const KEEPER = `read -r _ || exit
for path in /proc/self/fd/*; do fd=\${path##*/}; ((fd > 3)) && exec {fd}>&-; done
"$@" </dev/null 2>&1 | split -b 1M --filter='mv -f ${LOG} ${LOG}.1; cat >${LOG}; true'`;

/** Goes before the worker, inside the sandbox, to tell `startKeeper` that it has been built. */
export const REPORT_READY = ['sh', '-c', 'echo >&3 && exec "$@" 3>&-', 'sh'];

const Record = z.object({ pid: z.number().int().min(2), started: z.string() });

export function livingKeeper({ record }: Disk): KnownProcess | undefined {
  const text = readIfPresent(record);
  const keeper = text === undefined ? undefined : Record.parse(JSON.parse(text));
  return keeper && isAlive(keeper) ? keeper : undefined;
}

export const lastWordsOn = ({ folder }: Disk): string =>
  clip(causeIn(readIfPresent(join(folder, LOG))?.split('\n') ?? []) ?? '', 400);

export async function startKeeper(disk: Disk, command: string[]): Promise<void> {
  const keeper = spawn('/bin/bash', ['--norc', '-c', KEEPER, 'adjutant-computer', ...command], {
    cwd: disk.folder,
    env: { PATH: SYSTEM_PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
  });
  await once(keeper, 'spawn');
  try {
    const pid = keeper.pid ?? 0;
    writePrivateFile(disk.record, JSON.stringify({ pid, started: startOf(pid) ?? '' }));
    await new Promise<void>((resolve, reject) => {
      const deadline = setTimeout(() => reject(new Error(`no sandbox after ${START_MS / 1000} seconds`)), START_MS);
      deadline.unref();
      keeper.stdio[3]?.once('data', () => resolve()).on('error', reject);
      keeper.once('close', () => reject(new Error(lastWordsOn(disk) || 'bubblewrap ended without a word')));
      keeper.stdin?.on('error', reject).end('\n');
    });
  } finally {
    keeper.removeAllListeners('close');
    keeper.stdio.forEach((stream) => stream?.destroy());
    keeper.unref();
  }
}

/** Among those it waits for is the sandbox's first process, which the kernel lets go only after all the others. */
export async function endKeeper(disk: Disk): Promise<void> {
  const keeper = livingKeeper(disk);
  if (!keeper) return;
  await closeBrowsers(familyOf(keeper.pid), (pid) => kill(pid, 'SIGINT'));
  const family = familyOf(keeper.pid);
  // Youngest first, so that the keeper is still there to be found if this is cut short.
  for (const member of family.toReversed()) if (isAlive(member)) kill(member.pid);
  kill(-keeper.pid);
  for (const deadline = Date.now() + END_MS; family.some(isAlive); await delay(10)) {
    if (Date.now() > deadline) throw new Error(`The processes of ${disk.folder} do not end`);
  }
}

function kill(pid: number, signal = 'SIGKILL'): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}

export function familyOf(ancestor: number): KnownProcess[] {
  const children = new Map<number, number[]>();
  for (const pid of readdirSync('/proc').map(Number).filter(Boolean)) {
    const parent = parentOf(pid);
    children.set(parent, [...(children.get(parent) ?? []), pid]);
  }
  const family = new Set([ancestor]);
  for (const pid of family) children.get(pid)?.forEach((child) => family.add(child));
  return [...family].map((pid) => ({ pid, started: startOf(pid) ?? '' }));
}

function parentOf(pid: number): number {
  try {
    return Number(/^PPid:\s+(\d+)/m.exec(readIfPresent(`/proc/${pid}/status`) ?? '')?.[1]);
  } catch {
    // Where /proc hides other users' processes, they are not ours.
    return 0;
  }
}
