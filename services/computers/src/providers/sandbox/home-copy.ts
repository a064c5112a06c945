import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { mkdir, rename } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { endingWithUs } from '#platform';
import type { Disk } from './disk.js';
import type { Product } from './product.js';

/** Installing or upgrading a program or a library changes one of these. */
const SYSTEM = ['/usr/bin', '/usr/local/bin', '/etc/ld.so.cache', '/etc/os-release'];

export const hostSystem = ({ node }: Product): string =>
  ['sandbox', ...[node, ...SYSTEM].map((path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs)].join(' ');

const tar = (folder: string, flags: string[], signal?: AbortSignal): ChildProcessWithoutNullStreams =>
  spawn('setpriv', endingWithUs('tar', ['--file=-', `--directory=${folder}`, ...flags]), {
    env: { PATH: process.env.PATH },
    signal,
  });

/** Never fails, so that it can be awaited late. */
async function failureOf(child: ChildProcessWithoutNullStreams): Promise<unknown> {
  try {
    const [[code], said] = await Promise.all([once(child, 'close'), text(child.stderr)]);
    return code === 0 ? undefined : new Error(said.split('\n')[0] || `tar ended with code ${code}`);
  } catch (error) {
    return error;
  }
}

export async function* packHome({ home }: Disk, flags: string[], signal: AbortSignal): AsyncIterable<Buffer> {
  const child = tar(home, [...flags, '.'], signal);
  const ended = failureOf(child);
  yield* child.stdout;
  const failure = await ended;
  if (failure) throw failure;
}

/** It arrives among what lasts for one start, so the next start, stop or removal clears a copy that was cut short. */
export async function unpackHome({ home, arriving }: Disk, archive: Readable): Promise<void> {
  await mkdir(arriving, { recursive: true, mode: 0o700 });
  // Otherwise tar ends at the archive's last mark, and may close its input before that has been ended.
  const toTheEnd = '--ignore-zeros';
  const child = tar(arriving, [
    '--extract',
    toTheEnd,
    '--numeric-owner',
    '--preserve-permissions',
    '--warning=no-timestamp',
  ]);
  const fed = pipeline(archive, child.stdin).catch((error: unknown) => error);
  const failure = (await failureOf(child)) ?? (await fed);
  if (failure) throw failure;
  await rename(arriving, home);
}
