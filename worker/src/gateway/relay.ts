import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { forward } from './forwarder.js';

interface Address {
  host: string;
  port: number;
}

const CONNECT_MS = 5000;
const RETRY_MS = 200;
const REACH_MS = 60_000;
/** A policy drops packets, so all that shows it is silence. */
const SILENCE_MS = 1000;
/** A network plugin may take a moment to cover a new pod. */
const POLICY_MS = 5000;

/** A lost node resets no connection, so each is probed while idle, and a dial to one is given up. */
function dial(address: Address, patienceMs = CONNECT_MS): Socket {
  const socket = connect({ ...address, noDelay: true, keepAlive: true, keepAliveInitialDelay: 5000 });
  // After one more turn of the loop, since an answer may have come while this process had no CPU.
  const giveUp = (): unknown => socket.connecting && socket.destroy(new Error('No answer'));
  setTimeout(() => setImmediate(giveUp), patienceMs).unref();
  return socket;
}

async function answers(address: Address, patienceMs?: number): Promise<boolean> {
  const socket = dial(address, patienceMs);
  const connected = await once(socket, 'connect').then(
    () => true,
    () => false,
  );
  socket.destroy();
  return connected;
}

export async function requireOpen(gateway: Address): Promise<void> {
  for (const deadline = Date.now() + REACH_MS; !(await answers(gateway)); await delay(RETRY_MS)) {
    if (Date.now() < deadline) continue;
    throw new Error(`The gateway does not answer at port ${gateway.port} of ${gateway.host}.`);
  }
}

/** A cluster stores a network policy whether or not anything enforces it. This runs before any of an agent's code. */
export async function requireClosed(forbidden: Address): Promise<void> {
  for (const deadline = Date.now() + POLICY_MS; await answers(forbidden, SILENCE_MS); await delay(RETRY_MS)) {
    if (Date.now() < deadline) continue;
    throw new Error(
      `The cluster does not enforce the computers' network policy: port ${forbidden.port} of ${forbidden.host} answers. It needs a network plugin that does.`,
    );
  }
}

export async function relayToGateway(socketPath: string, gateway: Address): Promise<void> {
  const server = createServer((client) => void forward(client, () => dial(gateway)));
  await once(server.listen(socketPath), 'listening');
}
