import { readFileSync } from 'node:fs';

const GIB = 1024 ** 3;

// No limit on address space: V8 reserves far more than it uses.
const LIMITS = [
  // Threads count too. Set inside the user namespace, this is each computer's own from Linux 5.14, and shared before.
  { flag: 'nproc', title: 'processes', max: 4096 },
  { flag: 'nofile', title: 'open files', max: 16_384 },
  { flag: 'data', title: 'data size', max: 8 * GIB },
  { flag: 'fsize', title: 'file size', max: 16 * GIB },
  { flag: 'core', title: 'core file size', max: 0 },
];

/** Flags for prlimit. None is above the host's hard limit, which an unprivileged process cannot raise. */
export function limitFlags(hostLimits = readFileSync('/proc/self/limits', 'utf8')): string[] {
  return LIMITS.map(({ flag, title, max }) => {
    const hard = new RegExp(`^Max ${title} +\\S+ +(\\d+)`, 'm').exec(hostLimits)?.[1];
    return `--${flag}=${Math.min(max, Number(hard ?? max))}`;
  });
}
