import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from '#platform';
import { Disk } from '../../../services/computers/src/providers/sandbox/disk.js';
import { familyOf, livingKeeper } from '../../../services/computers/src/providers/sandbox/keeper.js';

const commandLineOf = (pid: number) => readIfPresent(`/proc/${pid}/cmdline`)?.split('\0') ?? [];

function namesIn(folder: string) {
  return existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
}

/** The processes that descend from the keepers of this home's computers. */
export function processesInComputers(home: string) {
  const folder = join(home, 'computers');
  const keepers = namesIn(folder).flatMap((id) => livingKeeper(new Disk(folder, id)) ?? []);
  return keepers.flatMap(({ pid }) => familyOf(pid)).map(({ pid }) => ({ pid, command: commandLineOf(pid) }));
}

/**
 * A verifier's computer is removed with its job. Any other keeps its disk, but must have gone off. A sandbox is found
 * by the disk on its command line, so one that Adjutant has no record of counts too.
 */
export function leftOverIn(home: string) {
  const folder = join(home, 'computers/');
  const running = namesIn('/proc')
    .map(Number)
    .filter(Boolean)
    .flatMap(commandLineOf)
    .flatMap((word) => (word.startsWith(folder) ? word.slice(folder.length).split('/', 1) : []));
  return [...new Set([...running, ...namesIn(folder).filter((id) => id.startsWith('verifier-'))])];
}
