import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CopilotSession } from '@github/copilot-sdk';
import { shellWord } from '#worker-protocol';
import { markOf } from './processes.js';
import { runBeforeCommands } from './shell-script.js';
import type { Started } from './warm-runtimes.js';

const pathOf = ({ mark }: Started): string => join(tmpdir(), `adjutant-turn-${mark}.sh`);

/** A kept runtime's environment has the dead key of its first turn, so each shell is given the running turn's. */
export async function renewShells(
  session: CopilotSession,
  started: Started,
  env: Record<string, string>,
): Promise<void> {
  const exports = Object.entries({ ...env, ...markOf(started.mark) })
    .filter(([name, value]) => started.env[name] !== value)
    .map(([name, value]) => `${name}=${shellWord(value)}`);
  // Once in a shell, so that what the agent then sets stays set.
  await runBeforeCommands(
    session,
    pathOf(started),
    `[ -n "\${ADJUTANT_RENEWED-}" ] || export ADJUTANT_RENEWED=1 ${exports.join(' ')}\n`,
  );
}

export const forgetRenewal = (started: Started): Promise<void> => rm(pathOf(started), { force: true });
