import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import { createServer, type Server } from 'node:net';
import { messageOf, OperatorError } from '#platform';

/** The same door over TCP, for computers on other machines. A lost one resets nothing, hence the probes. */
export async function listenForPods(door: HttpServer, host: string, port: number): Promise<Server> {
  const options = { allowHalfOpen: true, noDelay: true, keepAlive: true, keepAliveInitialDelay: 5000 };
  const server = createServer(options, (socket) => door.emit('connection', socket));
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new OperatorError(`Cannot listen on ADJUTANT_HOST and ADJUTANT_GATEWAY_PORT: ${messageOf(error)}`);
  });
  return server;
}
