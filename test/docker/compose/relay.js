// The test engine's network is apart from the tests', and only a socket file crosses.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const addressOf = (place) => (Number(place) ? { host: '127.0.0.1', port: Number(place) } : { path: place });

/** Each place is a loopback port or a socket file. */
export async function relay(from, to) {
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ ...addressOf(to), allowHalfOpen: true });
    near.on('error', () => far.destroy()).pipe(far);
    far.on('error', () => near.destroy()).pipe(near);
  });
  await once(server.listen({ ...addressOf(from), ...(!Number(from) && { writableAll: true }) }), 'listening');
  return server;
}

if (process.argv[1] === import.meta.filename) {
  await relay(process.argv[2], process.argv[3]);
  console.log('Listening');
}
