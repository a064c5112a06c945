import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/** Why nothing can listen there, such as EADDRINUSE; undefined when the port is free. */
export function listenProblem(host: string, port: number): Promise<string | undefined> {
  return new Promise((resolve) => {
    const server = createServer();
    server.once('error', (error: NodeJS.ErrnoException) => resolve(error.code ?? error.message));
    server.listen(port, host, () => server.close(() => resolve(undefined)));
  });
}

/**
 * A port looks free until its server is up, and again while that restarts. So each is also claimed by an abstract
 * socket, which every Adjutant on the machine sees, and which the kernel frees when this process ends.
 */
function claim(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const holder = createServer((socket) => socket.destroy()).unref();
    // Where such sockets are forbidden, an unclaimed port will do.
    holder.on('error', (error: NodeJS.ErrnoException) => resolve(error.code !== 'EADDRINUSE'));
    holder.listen(`\0adjutant-port-${port}`, () => resolve(true));
  });
}

/** Picks below the range of outgoing connections, so that none takes the port while its server restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const port = randomInt(12_000, 32_000);
    if (!(await claim(port))) continue;
    const problem = await listenProblem(LOOPBACK, port);
    if (!problem) return port;
    if (problem !== 'EADDRINUSE') throw new Error(`cannot listen on ${LOOPBACK}: ${problem}`);
  }
}
