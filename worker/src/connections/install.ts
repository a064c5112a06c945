import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Cli } from '#worker-protocol';
import { tail } from '../text.js';
import { runStep, type StepOptions } from '../turn/setup.js';

const INSTALL_SECONDS = 300;

/** What every install step begins with. */
const PRELUDE = `set -eu
download() {
  curl --fail --silent --show-error --location --connect-timeout 20 --speed-limit 1000 --speed-time 30 --output "$3" "$1"
  got=$(sha256sum <"$3" | cut -d ' ' -f 1)
  [ "$got" = "$2" ] || { echo "The checksum of $1 is $got, and not $2." >&2; exit 1; }
}
`;

/** One at a time for each folder, since turns run side by side. */
const queues = new Map<string, Promise<unknown>>();

async function installInto(
  folder: string,
  cli: Cli,
  { env, signal }: Pick<StepOptions, 'env' | 'signal'>,
): Promise<void> {
  const [bin, cwd, done] = [join(folder, 'bin'), join(folder, 'scratch'), join(folder, 'installed')];
  if (existsSync(done) && existsSync(join(bin, cli.command))) return;
  signal.throwIfAborted();
  // With it go earlier versions, and whatever an install that was cut off left.
  await rm(dirname(folder), { recursive: true, force: true });
  for (const made of [bin, cwd]) await mkdir(made, { recursive: true });
  const variables = { ...env, BIN: bin, ARCH: process.arch === 'x64' ? 'amd64' : process.arch };
  const step = await runStep(PRELUDE + cli.install, { cwd, env: variables, signal, limitSeconds: INSTALL_SECONDS });
  await rm(cwd, { recursive: true, force: true });
  const problem = step.problem ?? (existsSync(join(bin, cli.command)) ? undefined : `left no ${cli.command} in $BIN`);
  if (problem) throw new Error(`${cli.title}'s install step ${problem}.\n${tail(step.output.trim(), 1000)}`.trim());
  await writeFile(done, '');
}

/** Gives the folder that holds the tool. It stays on the computer's disk until its install step changes. */
export async function install(cli: Cli, home: string, options: Pick<StepOptions, 'env' | 'signal'>): Promise<string> {
  const root = join(home, '.adjutant', 'connections', cli.name);
  const folder = join(root, createHash('sha256').update(cli.install).digest('hex').slice(0, 12));
  const installed = Promise.resolve(queues.get(root)).then(() => installInto(folder, cli, options));
  queues.set(
    root,
    installed.catch(() => undefined),
  );
  await installed;
  return join(folder, 'bin');
}
