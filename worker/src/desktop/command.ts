import { spawnSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { request, type IncomingMessage } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { reasonOf } from '../text.js';
import { APPS } from './look.js';

const USAGE = `Usage:
  desktop screenshot FILE      saves the screen as a PNG
  desktop browser [URL]        opens Chromium, which stays open
  desktop files | terminal     opens one of these in the workspace, which stays open
  desktop run PROGRAM [ARG…]   runs a program on the screen, as part of this command`;

const [socketPath, verb = '', ...args] = process.argv.slice(2);

async function askWorker(): Promise<Buffer> {
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    request({ socketPath, method: 'POST', agent: false }, resolve)
      .on('error', reject)
      .end(JSON.stringify({ verb, args })),
  );
  const body = await buffer(response);
  if (response.statusCode !== 200) throw new Error(body.toString());
  return body;
}

async function main(): Promise<void> {
  const [first, ...rest] = args;
  if (APPS.some((app) => app === verb)) return void (await askWorker());
  if (verb === 'screenshot' && first && !rest.length) return writeFile(first, await askWorker());
  if (verb !== 'run' || !first) throw new Error(USAGE);
  const env = { ...process.env, DISPLAY: (await askWorker()).toString() };
  const { status, error } = spawnSync(first, rest, { env, stdio: 'inherit' });
  if (error) throw error;
  process.exitCode = status ?? 1;
}

await main().catch((error: unknown) => {
  process.stderr.write(`${reasonOf(error)}\n`);
  process.exitCode = 1;
});
