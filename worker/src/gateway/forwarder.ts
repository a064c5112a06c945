import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';

const RETRY_MS = 100;

/** Git, proxy settings and the runtime speak only TCP. Gives a loopback port that leads to the gateway's socket. */
export async function forwardLoopback(socketPath: string): Promise<number> {
  const server = createServer({ noDelay: true }, (client) => void forward(client, () => connect(socketPath)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

export async function forward(client: Socket, dial: () => Socket): Promise<void> {
  client.on('error', () => client.destroy());
  // A connection made while the gateway restarts waits for it, so the caller sees only a slow answer.
  while (!client.destroyed) {
    const gateway = dial();
    try {
      await once(gateway, 'connect');
    } catch {
      await delay(RETRY_MS);
      continue;
    }
    gateway.on('error', () => client.end());
    client.on('close', () => gateway.destroy());
    if (client.destroyed) gateway.destroy();
    else client.pipe(gateway).pipe(client);
    return;
  }
}
