// The network of a stand-in pod: each socket in the folder, named for a port, answers at that port of its loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';

const [folder, command, ...args] = process.argv.slice(2);
for (const port of readdirSync(folder)) {
  const server = createServer((client) => pipeline(client, connect(join(folder, port)), client, () => undefined));
  await once(server.listen(Number(port), '127.0.0.1'), 'listening');
}
spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 137));
