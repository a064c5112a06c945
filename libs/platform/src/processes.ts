import { readIfPresent } from './files.js';

export interface KnownProcess {
  pid: number;
  /** Tells it from a later process that is given the same pid. */
  started: string;
}

/** Undefined when no living process has that pid. */
export function startOf(pid: number): string | undefined {
  const stat = readIfPresent(`/proc/${pid}/stat`);
  // The name, in brackets, may itself hold spaces and brackets.
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ');
  if (!fields || fields[0] === 'Z') return undefined;
  return `${readIfPresent('/proc/sys/kernel/random/boot_id')?.trim()}:${fields[19]}`;
}

export const isAlive = ({ pid, started }: KnownProcess): boolean => startOf(pid) === started;
