import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Tokens {
  bot: string;
  app: string;
}

export function loadTokens(dir: string): Tokens {
  const file = join(dir, 'secret');
  if (!existsSync(file)) createOnce(dir, file);
  const [bot, app] = readFileSync(file, 'utf8').split('\n');
  return { bot: `xoxb-${bot}`, app: `xapp-${app}` };
}

// Linking a finished file means that two processes starting together agree, and neither reads half of it.
function createOnce(dir: string, file: string): void {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  const draft = `${file}.${randomUUID()}`;
  writeFileSync(draft, `${randomUUID()}\n${randomUUID()}\n`, { mode: 0o600 });
  try {
    linkSync(draft, file);
  } catch (error) {
    if (!existsSync(file)) throw error;
  } finally {
    rmSync(draft);
  }
}
