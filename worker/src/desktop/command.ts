import { spawnSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { askWorker } from '../local-server.js';
import { reasonOf } from '../text.js';
import { APPS } from './look.js';

const USAGE = `Usage:
  desktop screenshot FILE      saves the screen as a PNG
  desktop browser [URL]        opens Chromium, which stays open
  desktop files | terminal     opens one of these in the workspace, which stays open
  desktop run PROGRAM [ARG…]   runs a program on the screen, as part of this command`;

const [socketPath = '', verb = '', ...args] = process.argv.slice(2);

const ask = (): Promise<Buffer> => askWorker(socketPath, { verb, args });

async function main(): Promise<void> {
  const [first, ...rest] = args;
  if (APPS.some((app) => app === verb)) return void (await ask());
  if (verb === 'screenshot' && first && !rest.length) return writeFile(first, await ask());
  if (verb !== 'run' || !first) throw new Error(USAGE);
  const env = { ...process.env, DISPLAY: (await ask()).toString() };
  const { status, error } = spawnSync(first, rest, { env, stdio: 'inherit' });
  if (error) throw error;
  process.exitCode = status ?? 1;
}

await main().catch((error: unknown) => {
  process.stderr.write(`${reasonOf(error)}\n`);
  process.exitCode = 1;
});
