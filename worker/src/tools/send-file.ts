import { constants, open } from 'node:fs/promises';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { z } from 'zod';
import { MAX_PART_BYTES, type WorkerPart } from '#worker-protocol';
import type { LocalHalf } from './local-half.js';

const Input = z.object({ path: z.string() });

async function read(path: string): Promise<WorkerPart> {
  // Opening a pipe would otherwise wait for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    if (!(await file.stat()).isFile()) return { problem: 'not-a-file' };
    // One byte past the limit, since a file may still be growing.
    const bytes = await buffer(file.createReadStream({ end: MAX_PART_BYTES, autoClose: false }));
    return bytes.length > MAX_PART_BYTES ? { problem: 'too-large' } : { bytes: bytes.toString('base64') };
  } finally {
    await file.close();
  }
}

const problemOf = ({ code }: NodeJS.ErrnoException): WorkerPart => ({
  problem: code === 'ENOENT' || code === 'ENOTDIR' ? 'missing' : 'unreadable',
});

export const sendFile: LocalHalf = async (input, { cwd, forward }) => {
  const path = Input.safeParse(input).data?.path.replace(/^~(?=\/)/, homedir());
  return forward(path === undefined ? undefined : await read(resolve(cwd, path)).catch(problemOf));
};
