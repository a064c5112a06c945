import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '#platform';
import { Disk } from '../../../services/computers/src/providers/sandbox/disk.js';
import { familyOf, livingKeeper } from '../../../services/computers/src/providers/sandbox/keeper.js';

const commandLineOf = (pid: number) => readIfPresent(`/proc/${pid}/cmdline`)?.split('\0') ?? [];

/** This home's computers, each with the processes that descend from its keeper. */
export function computersIn(home: string) {
  const folder = join(home, 'computers');
  const ids = existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
  return ids.map((id) => {
    const keeper = livingKeeper(new Disk(folder, id));
    const family = keeper ? familyOf(keeper.pid) : [];
    return { id, processes: family.map(({ pid }) => ({ pid, command: commandLineOf(pid) })) };
  });
}

/** A verifier's computer is removed with its job. Any other keeps its disk, but must have gone off. */
export const leftOverIn = (home: string) =>
  computersIn(home)
    .filter(({ id, processes }) => processes.length || id.startsWith('verifier-'))
    .map(({ id }) => id);
