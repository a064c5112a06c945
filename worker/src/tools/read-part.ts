import { constants, open } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { FilePart } from '#worker-protocol';

async function read(path: string, maxBytes: number): Promise<FilePart> {
  // Opening a pipe would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (!(await file.stat()).isFile()) return { problem: 'not-a-file' };
    // One byte past the limit, since a file may still be growing.
    const bytes = await buffer(file.createReadStream({ end: maxBytes, autoClose: false }));
    return bytes.length > maxBytes ? { problem: 'too-large' } : { bytes: bytes.toString('base64') };
  } finally {
    await file.close();
  }
}

const problemOf = ({ code }: NodeJS.ErrnoException): FilePart => ({
  problem: code === 'ENOENT' || code === 'ENOTDIR' ? 'missing' : 'unreadable',
});

/** A file that a model named, as it travels with a call. */
export const readPart = (path: string, cwd: string, maxBytes: number): Promise<FilePart> =>
  read(resolve(cwd, path.replace(/^~(?=\/)/, homedir())), maxBytes).catch(problemOf);
