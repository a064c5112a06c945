import { chmod, chown, mkdir, readdir, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { Id } from '#contracts';
import { isRoot, run } from '#platform';
import type { GuestFile } from '../company-files.js';
import { GUEST, HOST_ID_UNDER_ROOT } from './guest.js';

const ETC_FILES = {
  passwd: [
    `${GUEST.user}:x:${GUEST.id}:${GUEST.id}:Agent:${GUEST.home}:/bin/bash`,
    'nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin',
  ],
  group: [`${GUEST.user}:x:${GUEST.id}:`, 'nogroup:x:65534:'],
  hosts: [`127.0.0.1 localhost ${GUEST.hostname}`, '::1 localhost'],
  'nsswitch.conf': ['passwd: files', 'group: files', 'hosts: files'],
};

/** One computer's folder on the host. The agent can write only below `home`, `tmp` and `shm`. */
export class Disk {
  readonly folder: string;
  readonly home: string;
  /** Names the process that runs it. */
  readonly record: string;
  /** What lasts for one start only. */
  private readonly boot: string;
  /** On disk, since the agent could fill the host's memory through a tmpfs. */
  readonly tmp: string;
  readonly shm: string;
  readonly credential: string;
  /** A home that is still being copied in. */
  readonly arriving: string;
  readonly etc: { name: string; path: string; text: string }[];

  constructor(computers: string, id: string, moreInEtc: GuestFile[] = []) {
    this.folder = join(computers, Id.parse(id));
    this.home = join(this.folder, 'home');
    this.record = join(this.folder, 'process.json');
    this.boot = join(this.folder, 'boot');
    this.tmp = join(this.boot, 'tmp');
    this.shm = join(this.boot, 'shm');
    this.credential = join(this.boot, 'credential');
    this.arriving = join(this.boot, 'arriving');
    this.etc = [
      ...Object.entries(ETC_FILES).map(([name, lines]) => ({ name, text: `${lines.join('\n')}\n` })),
      ...moreInEtc.map(({ path, text }) => ({ name: relative('/etc', path), text })),
    ].map((file) => ({ ...file, path: join(this.boot, basename(file.name)) }));
  }

  async prepare(credential: string): Promise<void> {
    for (const folder of [this.home, this.tmp, this.shm]) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      // An agent that locked its own home would otherwise never start again.
      await chmod(folder, 0o700);
      await giveToGuest(folder);
    }
    for (const { path, text } of [...this.etc, { path: this.credential, text: credential }]) {
      await writeFile(path, text, { mode: 0o600 });
      await giveToGuest(path);
    }
  }

  clearBoot(): Promise<void> {
    return removeTree(this.boot);
  }

  remove(): Promise<void> {
    return removeTree(this.folder);
  }
}

/** For homes that were put in this folder from a backup. */
export async function giveHomesToAgents(computers: string): Promise<void> {
  if (!isRoot() || !existsSync(computers)) return;
  const homes = (await readdir(computers)).map((id) => join(computers, id, 'home')).filter((home) => existsSync(home));
  const owner = `${HOST_ID_UNDER_ROOT}:${HOST_ID_UNDER_ROOT}`;
  for (const home of homes) await run('chown', ['-R', '-P', '--no-dereference', owner, '--', home]);
}

async function giveToGuest(path: string): Promise<void> {
  if (isRoot()) await chown(path, HOST_ID_UNDER_ROOT, HOST_ID_UNDER_ROOT);
}

/** Unlike Node's `rm`, these two cope with any depth and with names that are not UTF-8. Neither follows a link. */
async function removeTree(path: string): Promise<void> {
  if (!existsSync(path)) return;
  if (!isRoot()) await run('chmod', ['-R', 'u+rwX', '--', path]);
  await run('rm', ['-rf', '--one-file-system', '--', path]);
}
