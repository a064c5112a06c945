import { readdir, readFile, readlink, lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { extract, pack, type Header, type Pack } from 'tar-stream';

const NEVER_SENT = ['.git', 'node_modules'];
/** Neither may come from a repo: the first would stand in for the recipe, and the second could hide it. */
const RESERVED = /^\.adjutant(\/|$)|^\.dockerignore$/;

export interface ContextFile {
  header: Partial<Header> & Pick<Header, 'name'>;
  content?: Buffer;
}

/** With fixed times, so that the same files always give the same archive. */
export async function filesIn(root: string, folder = ''): Promise<ContextFile[]> {
  const files: ContextFile[] = [];
  for (const base of (await readdir(join(root, folder))).sort()) {
    const name = join(folder, base);
    if (NEVER_SENT.includes(base) || RESERVED.test(name)) continue;
    const path = join(root, name);
    const found = await lstat(path);
    const header = { name, mode: found.mode & 0o100 ? 0o755 : 0o644, mtime: new Date(0) };
    if (found.isDirectory()) files.push({ header: { ...header, type: 'directory' } }, ...(await filesIn(root, name)));
    else if (found.isSymbolicLink())
      files.push({ header: { ...header, type: 'symlink', linkname: await readlink(path) } });
    else if (found.isFile()) files.push({ header, content: await readFile(path) });
  }
  return files;
}

export async function* filesOfArchive(archive: Readable): AsyncGenerator<ContextFile> {
  const entries = extract();
  pipeline(archive, entries as unknown as NodeJS.WritableStream).catch((error: Error) => entries.destroy(error));
  for await (const entry of entries) {
    const { name, type, mode, linkname, mtime } = entry.header;
    const content = await buffer(entry);
    if (!RESERVED.test(name))
      yield { header: { name, type, mode, linkname, mtime }, content: type === 'file' ? content : undefined };
  }
}

type Files = Iterable<ContextFile> | AsyncIterable<ContextFile>;

async function addAll(archive: Pack, lists: Files[]): Promise<void> {
  for (const files of lists) {
    for await (const { header, content = Buffer.alloc(0) } of files) {
      await new Promise<void>((resolve, reject) => {
        archive.entry(header, content, (error) => (error ? reject(error) : resolve()));
      });
    }
  }
  archive.finalize();
}

/** What the engine is sent to build from. */
export function contextOf(...lists: Files[]): Readable {
  const archive = pack();
  addAll(archive, lists).catch((error: Error) => archive.destroy(error));
  return Readable.from(archive, { objectMode: false });
}
