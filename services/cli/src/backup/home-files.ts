import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { endingWithUs, TAR_OF_LIVE_FILES, tarOutcome } from '#platform';

const KEPT = ['secret.key', 'settings.json', 'world', 'playground', 'computers', 'set-aside'];

/** What names a running process or a volume, lasts for one start, or is made again when it is missing. */
const LEFT_OUT = [
  'computers/.docker',
  ...['computers', 'set-aside/*/computers'].flatMap((folder) => [`${folder}/*/boot`, `${folder}/*/process.json`]),
  'set-aside/*/postgres',
  'set-aside/*/git',
];

// GNU tar, since agents write these folders meanwhile, and it does not follow a link that takes a folder's place.
const tar = (home: string, args: string[]): ChildProcessWithoutNullStreams =>
  spawn('setpriv', endingWithUs('tar', ['--file=-', `--directory=${home}`, ...args]), {
    env: { PATH: process.env.PATH },
  });

export async function* archiveHome(home: string, warn: (line: string) => void): AsyncIterable<Buffer> {
  const exclusions = ['--anchored', '--no-wildcards-match-slash', ...LEFT_OUT.map((path) => `--exclude=${path}`)];
  const present = KEPT.filter((name) => existsSync(join(home, name)));
  const child = tar(home, [...TAR_OF_LIVE_FILES, ...exclusions, ...present]);
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
  yield* child.stdout;
  const [[code], said] = await ended;
  tarOutcome(code, said).forEach(warn);
}

/** The files become this user's, and none keeps a set-user-id bit. */
export async function unpackHome(home: string, archive: Readable): Promise<void> {
  const child = tar(home, ['--extract', '--no-same-owner', '--no-same-permissions', '--warning=no-timestamp']);
  const fed = pipeline(archive, child.stdin).catch(() => undefined);
  const [[code], said] = await Promise.all([once(child, 'close'), text(child.stderr), fed]);
  if (code !== 0) throw new Error(said.split('\n')[0] || `tar ended with code ${code}`);
}
