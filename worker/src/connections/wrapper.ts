import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { askWorker } from '../local-server.js';
import { Masker } from '../secrets/masker.js';
import { reasonOf } from '../text.js';
import type { Launch } from './launch.js';

const CANNOT_RUN = 126;

const [socketPath = '', command = '', ...args] = process.argv.slice(2);

/** Masked here, a token that a tool prints reaches neither the model nor a file. Latin-1 keeps every other byte. */
async function relay(from: Readable, to: Writable, masker: Masker): Promise<void> {
  async function* masked(): AsyncGenerator<Buffer> {
    const stream = masker.stream();
    for await (const piece of from.setEncoding('latin1')) yield Buffer.from(stream.push(piece as string), 'latin1');
    yield Buffer.from(stream.end(), 'latin1');
  }
  // A reader such as `head` may stop early.
  await pipeline(masked, to, { end: false }).catch(() => from.destroy());
}

async function run({ path, env, secrets }: Launch): Promise<number> {
  const child = spawn(path, args, { env, argv0: command, stdio: ['inherit', 'pipe', 'pipe'] });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
  const masker = new Masker(secrets.map((secret) => Buffer.from(secret).toString('latin1')));
  const [[code, signal]] = await Promise.all([
    once(child, 'exit') as Promise<[number | null, NodeJS.Signals]>,
    relay(child.stdout, process.stdout, masker),
    relay(child.stderr, process.stderr, masker),
  ]);
  return code ?? 128 + constants.signals[signal];
}

function complain(error: unknown): number {
  process.stderr.write(`${reasonOf(error)}\n`);
  return CANNOT_RUN;
}

async function main(): Promise<number> {
  const launch = JSON.parse((await askWorker(socketPath, { command, args })).toString()) as Launch;
  const exitCode = await run(launch).catch(complain);
  await askWorker(socketPath, { runId: launch.runId, exitCode }).catch(() => {
    complain(`${command} was cut off, because the turn that ran it has ended.`);
  });
  return exitCode;
}

for (const output of [process.stdout, process.stderr]) output.on('error', () => undefined);
process.exitCode = await main().catch(complain);
