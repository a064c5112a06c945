import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { chmod, copyFile, mkdir, writeFile } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { readIfPresent } from '#platform';
import { until } from './until.js';

export interface Probe {
  credential: string;
  sh(command: string): Promise<{ ok: boolean; output: string }>;
  /** Has it run a command that it will not live to answer. */
  tell(command: string): void;
}

/** A package that looks like the product, with the probe as its worker. */
export async function writeProbeProduct(root: string) {
  const worker = join(root, 'dist/worker/src/main.js');
  for (const folder of [dirname(worker), join(root, 'dist/libs/worker-protocol'), join(root, 'node_modules')]) {
    await mkdir(folder, { recursive: true });
  }
  await writeFile(join(root, 'package.json'), '{ "type": "module" }');
  await copyFile(new URL('probe-worker.js', import.meta.url), worker);
  return { root, node: process.execPath };
}

/** Listens where the gateway would. `next` gives the probe that dials in next with a credential that starts so. */
export async function listenForProbes(home: string) {
  const path = join(home, 'gateway', 'gateway.sock');
  const sockets = new Set<Socket>();
  const arrived: (Probe & { socket: Socket })[] = [];
  const server = createServer(async (socket) => {
    sockets.add(socket);
    const lines = createInterface(socket).on('error', () => undefined);
    const heard = lines[Symbol.asyncIterator]();
    const hello = await heard.next().catch(() => undefined);
    if (!hello?.value) return;
    const tell = (command: string) => void socket.write(`${JSON.stringify(command)}\n`);
    const sh = async (command: string) => {
      tell(command);
      return JSON.parse((await heard.next()).value);
    };
    arrived.push({ socket, credential: JSON.parse(hello.value), tell, sh });
  });
  await mkdir(dirname(path), { recursive: true });
  await once(server.listen(path), 'listening');
  await chmod(path, 0o666);
  return {
    next: (prefix: string): Promise<Probe> =>
      until(`the probe ${prefix}`, () => {
        const index = arrived.findIndex(({ credential, socket }) => credential.startsWith(prefix) && !socket.closed);
        return index >= 0 && arrived.splice(index, 1)[0];
      }),
    async close() {
      sockets.forEach((socket) => socket.destroy());
      await once(server.close(), 'close');
    },
  };
}

/** The host's processes whose command line holds this text. */
export const processesNaming = (text: string) =>
  readdirSync('/proc').filter((pid) => Number(pid) && readIfPresent(`/proc/${pid}/cmdline`)?.includes(text));
