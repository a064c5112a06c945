import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import { BackgroundCommands } from './background/background-commands.js';
import { wipeConnections } from './connections/folders.js';
import { serveDesktopCommand } from './desktop/command-server.js';
import { Desktop } from './desktop/desktop.js';
import { forwardLoopback } from './gateway/forwarder.js';
import { Link } from './gateway/link.js';
import { Screens } from './screen/screens.js';
import { reasonOf, warn } from './text.js';
import { Turns } from './turn/turns.js';
import { WarmRuntimes } from './turn/warm-runtimes.js';

const variables = z
  .object({
    HOME: z.string(),
    PATH: z.string(),
    LANG: z.string().default('C.UTF-8'),
    ADJUTANT_SOCKET: z.string(),
    ADJUTANT_CREDENTIAL_FILE: z.string(),
  })
  .safeParse(process.env);
if (!variables.success) {
  warn(`The worker needs ${variables.error.issues.map(({ path }) => path.join('.')).join(', ')} to be set.`);
  process.exit(1);
}
const { ADJUTANT_SOCKET: socket, ADJUTANT_CREDENTIAL_FILE: credentialFile, ...environment } = variables.data;

// The SDK leaves writes to a dead runtime unhandled, and one turn's trouble must not end the others.
process.on('unhandledRejection', (error) => warn(reasonOf(error)));

await wipeConnections().catch((error: unknown) => warn(reasonOf(error)));

const link = new Link(socket, credentialFile);
const commands = new BackgroundCommands(link);
const scratch = await mkdtemp(join(tmpdir(), 'adjutant-'));
environment.PATH += `:${join(scratch, 'bin')}`;
const desktop = new Desktop({ folder: join(scratch, 'desktop'), environment }, socket);
await serveDesktopCommand(join(scratch, 'bin'), desktop);
const screens = new Screens(link, desktop);
const port = await forwardLoopback(socket);
const turns = new Turns({ link, commands, desktop, screens, warm: new WarmRuntimes(), socket, environment, port });
link.keepOpen(turns);

for (const signal of ['SIGTERM', 'SIGINT']) {
  process.once(
    signal,
    () =>
      void desktop
        .close()
        .then(() => turns.killAll())
        .finally(() => process.exit(0)),
  );
}
