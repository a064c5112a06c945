import { createWriteStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { Refusal } from '#contracts';
import type { Mirror } from './mirrors.js';
import { createRepository, range } from './repository.js';
import { visible } from './rules.js';
import { pipeGit, tryGit } from './run-git.js';

/** A repository with no refs, which can read the mirror's objects. The mirror cannot read its objects. */
export async function createQuarantine(scratch: string, mirror: Mirror): Promise<string> {
  const dir = join(scratch, 'quarantine.git');
  await createRepository(dir);
  await writeFile(join(dir, 'objects/info/alternates'), `${join(mirror.dir, 'objects')}\n`);
  return dir;
}

/** Takes in an agent's pack, which may be thin, and checks every object in it. */
export async function admitPack(dir: string, pack: Readable): Promise<void> {
  const { status, stderr } = await tryGit(dir, ['index-pack', '--stdin', '--strict', '--fix-thin'], { input: pack });
  if (status === 0) return;
  throw new Refusal('bad-objects', `Git refuses the pushed objects: ${visible(stderr.replaceAll('\n', ' '), 400)}`);
}

/** Whether everything these tips need is either here or on GitHub. */
export async function isConnected(dir: string, tips: string[], { refs }: Mirror): Promise<boolean> {
  const input = range(tips, refs.values());
  return (await tryGit(dir, ['rev-list', '--objects', '--quiet', '--stdin'], { input })).status === 0;
}

/** Packs afresh, so the result has no delta against the mirror and no object that the tips do not reach. */
export function writePack(dir: string, tips: string[], known: string[], file: string): Promise<void> {
  const args = ['pack-objects', '--quiet', '--revs', '--delta-base-offset', '--stdout'];
  return pipeGit(dir, args, { input: range(tips, known) }, createWriteStream(file));
}
