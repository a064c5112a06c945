import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';

export type Release = () => void;

const HELD_BY_ANOTHER = 75;

/**
 * Takes the kernel's lock on a file, which ends with this process however it dies. Node has no flock(2), so
 * flock(1) locks a descriptor that the two share.
 */
export async function tryLock(path: string, waitSeconds = 0): Promise<Release | undefined> {
  const descriptor = openSync(path, 'a', 0o600);
  const args = ['--wait', String(waitSeconds), '--conflict-exit-code', String(HELD_BY_ANOTHER), '3'];
  const [code] = await once(spawn('flock', args, { stdio: ['ignore', 'ignore', 'ignore', descriptor] }), 'exit');
  if (code === 0) return () => closeSync(descriptor);
  closeSync(descriptor);
  if (code === HELD_BY_ANOTHER) return undefined;
  throw new Error(`cannot lock ${path}`);
}

export const isLocked = (path: string): boolean =>
  spawnSync('flock', ['--shared', '--nonblock', '--conflict-exit-code', String(HELD_BY_ANOTHER), path, 'true'])
    .status === HELD_BY_ANOTHER;

export async function lock(path: string, onWait: () => void): Promise<Release> {
  let release = await tryLock(path);
  if (!release) onWait();
  while (!release) release = await tryLock(path, 5);
  return release;
}
