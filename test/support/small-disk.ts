import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, rmSync, statfsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Instance } from './instance.js';

export const MEBIBYTE = 2 ** 20;

// The playground stands in for other people's servers, so its data stays off the small disk. `cat` ends with the test.
const MOUNT = `set -e
mkdir "$1/home" "$1/playground"
mount -t tmpfs -o "size=$2m,mode=700" tmpfs "$1/home"
mkdir "$1/home/playground"
mount --bind "$1/playground" "$1/home/playground"
echo mounted
exec cat`;

/** An instance, not yet started, whose home is a small tmpfs in a mount namespace that only it enters. */
export async function onSmallDisk(mebibytes: number, env: Record<string, string> = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'adjutant-disk-'));
  const isRoot = process.getuid!() === 0;
  const namespaces = ['--mount', ...(isRoot ? [] : ['--map-current-user', '--keep-caps'])];
  const holder = spawn('unshare', [...namespaces, 'sh', '-c', MOUNT, 'sh', folder, String(mebibytes)]);
  const failure = text(holder.stderr);
  await Promise.race([once(holder.stdout, 'data'), failure.then((why) => Promise.reject(new Error(why)))]);

  const seenFromHere = `/proc/${holder.pid}/root${folder}/home`;
  const instance = await Instance.create({ env: { ...env, ADJUTANT_HOME: seenFromHere } });
  instance.env.ADJUTANT_HOME = join(folder, 'home');
  const enter = [`--target=${holder.pid}`, '--mount', ...(isRoot ? [] : ['--user', '--preserve-credentials'])];
  instance.command = { program: 'nsenter', args: [...enter, instance.command.program, ...instance.command.args] };

  const filler = join(seenFromHere, 'filler');
  const space = () => {
    const { bavail, blocks, bsize } = statfsSync(seenFromHere);
    if (blocks * bsize !== mebibytes * MEBIBYTE) throw new Error('This is not the small disk');
    return bavail * bsize;
  };
  return {
    instance,
    fill(leaving = 0) {
      try {
        while (space() > leaving) appendFileSync(filler, Buffer.alloc(Math.min(space() - leaving, 16 * MEBIBYTE)));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ENOSPC') throw error;
      }
    },
    free: () => rmSync(filler, { force: true }),
    async remove() {
      await instance.stop();
      holder.stdin.end();
      await failure;
      await rm(folder, { recursive: true, force: true });
    },
  };
}
