import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { serveCommands } from '../local-server.js';
import type { Desktop } from './desktop.js';
import { APPS } from './look.js';
import { DISPLAY, script } from './set-up.js';

const Wish = z.object({ verb: z.enum([...APPS, 'screenshot', 'run']), args: z.array(z.string()) });

async function grant(body: unknown, desktop: Desktop, gone: AbortSignal): Promise<Buffer | string> {
  const { verb, args } = Wish.parse(body);
  return desktop.use(gone, async (display, interrupted) => {
    if (verb === 'screenshot') {
      const picture = await display.screenshot(gone);
      if (interrupted.aborted) throw new Error('A person took over the screen.');
      return picture;
    }
    if (verb !== 'run') display.launch(verb, args);
    return DISPLAY;
  });
}

/** Puts the `desktop` command in `folder`, by which an agent's shell reaches the desktop, and answers it. */
export async function serveDesktopCommand(folder: string, desktop: Desktop): Promise<void> {
  const socket = join(folder, '.desktop.sock');
  await mkdir(folder, { recursive: true });
  const command = [process.execPath, join(import.meta.dirname, 'command.js'), socket];
  await writeFile(join(folder, 'desktop'), script(command), { mode: 0o700 });
  await serveCommands(socket, (body, gone) => grant(body, desktop, gone));
}
