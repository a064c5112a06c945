import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { Id } from '#contracts';

/** Set-up may fetch what no commit pins, so its result does not serve for ever. */
const KEPT_MS = 24 * 60 * 60_000;
/** A draft that is being written is never this still. */
const ABANDONED_MS = 2 * 60_000;

interface Shelved {
  path: string;
  projectId: string;
  key: string;
  /** The length that it was written with. A draft has none. */
  bytes?: number;
}

function isSpoilt({ path, bytes }: Shelved, now: number): boolean {
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found) return true;
  return bytes === undefined
    ? now - found.mtimeMs > ABANDONED_MS
    : now - found.mtimeMs > KEPT_MS || found.size !== bytes;
}

const remove = async (files: Shelved[]): Promise<void> =>
  void (await Promise.all(files.map(({ path }) => rm(path, { force: true }))));

/** Prepared homes as archives, one for each project. It is a cache, and may be deleted at any time. */
export class Shelf {
  private readonly folder: string;

  constructor(home: string) {
    this.folder = join(home, 'computers', '.prepared');
  }

  projects(): string[] {
    return [...new Set(this.files().map(({ projectId }) => projectId))];
  }

  has(projectId: string, key: string): boolean {
    return this.find(projectId, key) !== undefined;
  }

  /** Says whether there was one. It can be read to its end even if it is replaced meanwhile. */
  async read(projectId: string, key: string, reader: (archive: Readable) => Promise<void>): Promise<boolean> {
    const found = this.find(projectId, key);
    if (!found) return false;
    const archive = (await open(found.path)).createReadStream({ highWaterMark: 2 ** 20 });
    await reader(archive).finally(() => archive.destroy());
    return true;
  }

  /** Replaces the project's home, if `mayKeep` says so once the whole archive is on the disk. Gives that answer. */
  async put(
    projectId: string,
    key: string,
    archive: AsyncIterable<Buffer>,
    mayKeep: () => Promise<boolean>,
  ): Promise<boolean> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    const draft = join(this.folder, `${Id.parse(projectId)}.${randomBytes(8).toString('hex')}.draft`);
    // Opened first: a stream that fails while it is still opening would make the draft after its removal.
    const file = (await open(draft, 'wx', 0o600)).createWriteStream({ flush: true });
    try {
      await pipeline(archive, file);
      if (!(await mayKeep())) return false;
      await remove(this.files(projectId).filter(({ bytes }) => bytes !== undefined));
      await rename(draft, join(this.folder, `${projectId}.${Id.parse(key)}.${file.bytesWritten}.tar`));
      return true;
    } finally {
      await rm(draft, { force: true });
    }
  }

  clear(projectId: string): Promise<void> {
    return remove(this.files(projectId));
  }

  /** Removes what is too old or cut short, and the drafts of a process that was killed. */
  sweep(now: Date): Promise<void> {
    return remove(this.files().filter((file) => isSpoilt(file, now.getTime())));
  }

  private find(projectId: string, key: string): Shelved | undefined {
    return this.files(projectId).find((file) => file.bytes && file.key === key && !isSpoilt(file, Date.now()));
  }

  private files(ofProject?: string): Shelved[] {
    return (existsSync(this.folder) ? readdirSync(this.folder) : []).flatMap((name) => {
      const [, projectId, key, bytes] = /^([\w-]+)\.([\w-]+)\.(?:draft|(\d+)\.tar)$/.exec(name) ?? [];
      if (!projectId || !key || (ofProject ?? projectId) !== projectId) return [];
      return [{ path: join(this.folder, name), projectId, key, bytes: bytes ? Number(bytes) : undefined }];
    });
  }
}
