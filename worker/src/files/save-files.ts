import { randomUUID } from 'node:crypto';
import { lstat, mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { safeFileName, type BriefFile } from '#worker-protocol';
import { reasonOf } from '../text.js';
import { imageIn, type Image } from './images.js';

/** `name` is the file's on disk, where it has a `path`. `lost` says that the problem arose here, so nobody was told. */
export interface SavedFile {
  name: string;
  path?: string;
  image?: Image;
  problem?: string;
  lost?: boolean;
}

const setAside = (path: string): Promise<void> => rename(path, `${path}.${randomUUID().slice(0, 8)}`);

/** An earlier turn may have left anything there. A link must not choose where a file lands, and nothing is deleted. */
async function makeFolder(cwd: string, turnId: string): Promise<string> {
  // Beside a clone, so that `git add -A` cannot commit them.
  const isClone = await lstat(join(cwd, '.git')).catch(() => undefined);
  const all = isClone ? `${cwd}.attachments` : join(cwd, 'attachments');
  const own = join(all, turnId);
  const found = await lstat(all).catch(() => undefined);
  if (found && !found.isDirectory()) await setAside(all);
  await mkdir(all, { recursive: true });
  if (await lstat(own).catch(() => undefined)) await setAside(own);
  await mkdir(own);
  return own;
}

/** Saves a turn's files under `attachments/<turn>/`. One that fails does not stop the others. */
export async function saveFiles(
  files: BriefFile[],
  { cwd, turnId }: { cwd: string; turnId: string },
  fetchFile: (place: number) => Promise<Buffer>,
): Promise<SavedFile[]> {
  const saved: SavedFile[] = [];
  let folder: string | undefined;
  for (const [place, { name: given, problem }] of files.entries()) {
    const taken = saved.map(({ name }) => name);
    const name = safeFileName(given, taken);
    if (problem) {
      saved.push({ name, problem });
      continue;
    }
    try {
      const bytes = await fetchFile(place);
      const path = join((folder ??= await makeFolder(cwd, turnId)), name);
      await writeFile(path, bytes, { flag: 'wx' });
      saved.push({ name, path, image: imageIn(bytes) });
    } catch (error) {
      saved.push({ name, problem: `it could not be saved on my computer (${reasonOf(error)})`, lost: true });
    }
  }
  return saved;
}
