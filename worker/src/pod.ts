// Where a Kubernetes computer begins. No socket spans two nodes, so this makes one that leads to the gateway's port.
import { z } from 'zod';
import { relayToGateway, requireClosed, requireOpen } from './gateway/relay.js';

const port = z.coerce.number().int().positive();
const [socket, host, open, closed] = z
  .tuple([z.string(), z.string(), port, port.optional()])
  .parse([process.env.ADJUTANT_SOCKET, ...process.argv.slice(2)]);

try {
  await requireOpen({ host, port: open });
  if (closed) await requireClosed({ host, port: closed });
  await relayToGateway(socket, { host, port: open });
} catch (error) {
  console.error((error as Error).message);
  process.exit(1);
}
await import('./main.js');
