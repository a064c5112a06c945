import { mkdir } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { Settings } from '#platform';
import { writePrivateFile } from '#platform';
import { findNats } from '../programs/server-programs.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import { freePort, LOOPBACK } from '../system/ports.js';
import { passwordOf, USER } from './password.js';

/** Starts the home's own nats-server and gives its URL. */
export async function startNats({ home, cache }: Settings, supervisor: Supervisor): Promise<string> {
  const program = await findNats(cache);
  const folder = join(home, 'nats');
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const password = passwordOf('nats', home);
  const port = await freePort();

  const config = join(folder, 'server.conf');
  // Left to itself the server takes the space free at its start for a limit, and keeps to that once more is freed.
  writePrivateFile(
    config,
    `listen: "${LOOPBACK}:${port}"
authorization { user: "${USER}", password: $NATS_PASSWORD, timeout: 10 }
jetstream { sync_interval: always, max_file_store: 1000TB }
`,
  );
  await supervisor.start({
    name: 'nats',
    command: program.path,
    args: ['--config', config, '--store_dir', folder],
    // The server parses the variable as configuration, hence the quotes.
    env: { PATH: process.env.PATH, NATS_PASSWORD: `"${password}"` },
    stopSignal: 'SIGINT',
    isReady: () => greets(port),
  });
  return `nats://${USER}:${password}@${LOOPBACK}:${port}`;
}

/** The server greets clients only once JetStream has recovered its streams. */
function greets(port: number): Promise<boolean> {
  const socket = connect({ port, host: LOOPBACK, timeout: 2000 });
  return new Promise<boolean>((resolve) => {
    socket.once('data', (data) => resolve(data.toString().startsWith('INFO ')));
    for (const failure of ['error', 'timeout', 'close']) socket.on(failure, () => resolve(false));
  }).finally(() => socket.destroy());
}
