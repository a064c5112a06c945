import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { clip, endingWithUs, TAR_OF_LIVE_FILES, tarOutcome } from '#platform';

const KEPT = ['secret.key', 'settings.json', 'world', 'playground', 'computers', 'set-aside'];

/** What names a running process or a volume, lasts for one start, or is made again when it is missing. */
const LEFT_OUT = [
  'computers/.docker',
  ...['computers', 'set-aside/*/computers'].flatMap((folder) =>
    ['*/boot', '*/process.json', '.prepared'].map((path) => `${folder}/${path}`),
  ),
  'set-aside/*/postgres',
  'set-aside/*/git',
];

/** A backup there would replace stored data, be copied into itself, or hand the key to an agent. */
export function isAmongData(home: string, file: string): boolean {
  if (!existsSync(home)) return false;
  const [top = ''] = relative(realpathSync(home), join(realpathSync(dirname(file)), basename(file))).split(sep);
  return [...KEPT, 'nats', 'postgres', 'gateway'].includes(top);
}

// GNU tar, since agents write these folders meanwhile, and it does not follow a link that takes a folder's place.
const tar = (home: string, args: string[]): ChildProcessWithoutNullStreams =>
  spawn('setpriv', endingWithUs('tar', ['--file=-', `--directory=${home}`, ...args]), {
    env: { PATH: process.env.PATH },
  });

export async function* archiveHome(home: string, warn: (line: string) => void): AsyncIterable<Buffer> {
  const exclusions = ['--anchored', '--no-wildcards-match-slash', ...LEFT_OUT.map((path) => `--exclude=${path}`)];
  const present = KEPT.filter((name) => existsSync(join(home, name)));
  for (const path of present.map((name) => join(home, name)).filter((path) => lstatSync(path).isSymbolicLink())) {
    warn(`${path} is a link, and the backup lacks what it points to. Copy ${realpathSync(path)} yourself.`);
  }
  const child = tar(home, [...TAR_OF_LIVE_FILES, ...exclusions, ...present]);
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
  yield* child.stdout;
  const [[code], said] = await ended;
  tarOutcome(code, said).forEach(warn);
}

/** The files become this user's, and none keeps a set-user-id bit. */
export async function unpackHome(home: string, archive: Readable, warn: (line: string) => void): Promise<void> {
  const child = tar(home, ['--extract', '--no-same-owner', '--no-same-permissions', '--warning=no-timestamp']);
  const fed = pipeline(archive, child.stdin).catch(() => undefined);
  const [[code], said] = await Promise.all([once(child, 'close'), text(child.stderr), fed]);
  if (code === 0) return;
  // An agent can nest folders deeper than tar can make them again, which must not cost everyone the restore.
  const faults = said.split('\n').filter((line) => line && !line.startsWith('tar: Exiting with failure status'));
  const other = faults.find((line) => !line.endsWith(': File name too long'));
  if (other || !faults.length || code === null) throw new Error(other ?? `tar ended with code ${code}`);
  warn(`Some paths are too long to restore, and were left out. The first: ${clip(faults[0] ?? '', 200)}`);
}
