import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdir, open, rename } from 'node:fs/promises';
import { connect, type Server } from 'node:net';
import { join } from 'node:path';

const NAME = 'gateway.sock';
// A socket's address holds about a hundred bytes, and this leaves room for the file's name.
const MAX_FOLDER_BYTES = 70;

/**
 * Listens on the socket in `folder`, unless a gateway answers there, and says whether it began to.
 * Computers have the folder mounted, so only the file in it is ever replaced.
 */
export async function listenIn(folder: string, server: Server): Promise<boolean> {
  await mkdir(folder, { recursive: true });
  await chmod(folder, 0o755);
  const handle = await open(folder, 'r');
  try {
    const near = Buffer.byteLength(folder) > MAX_FOLDER_BYTES ? `/proc/self/fd/${handle.fd}` : folder;
    if (await answers(join(near, NAME))) return false;
    if (server.listening) server.close();
    // A server deletes the name it was bound to when it closes, which must never be its successor's.
    const bound = join(near, `${randomBytes(6).toString('hex')}.sock`);
    await once(server.listen(bound), 'listening');
    await chmod(bound, 0o666);
    await rename(bound, join(near, NAME));
    return true;
  } finally {
    await handle.close();
  }
}

async function answers(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
