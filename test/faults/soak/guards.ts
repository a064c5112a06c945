import { cp, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../../..');

/** Edits of the built code, each of which the checker must notice. */
export const GUARDS = {
  'look-before-posting-again': {
    file: 'slack-app/src/outbox/marker.js',
    find: 'return found.ts;',
    put: 'return undefined;',
  },
  decline: {
    file: 'slack-app/src/approvals/answer-click.js',
    find: "? 'denied' : 'granted'",
    put: "? 'granted' : 'granted'",
  },
  'done-rule': {
    file: 'services/ledger/src/task/done-rule.js',
    find: 'if (!pullRequest)',
    put: 'if (true)',
  },
  'idle-stop': {
    file: 'services/computers/src/computer/lookout.js',
    find: 'idleUntil <= now',
    put: 'false',
  },
};

export type Guard = keyof typeof GUARDS;

/** `use` gets the entry point of a copy of the product with those edits. */
export async function withoutGuards<T>(guards: Guard[], use: (main: string) => Promise<T>) {
  const copy = await mkdtemp(join(tmpdir(), 'adjutant-unguarded-'));
  try {
    const { files } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
    for (const path of ['package.json', ...files.filter((path) => !path.startsWith('!'))])
      await cp(join(ROOT, path), join(copy, path), { recursive: true });
    await symlink(join(ROOT, 'node_modules'), join(copy, 'node_modules'));
    for (const { file, find, put } of guards.map((guard) => GUARDS[guard])) {
      const code = await readFile(join(copy, 'dist', file), 'utf8');
      if (!code.includes(find)) throw new Error(`${file} no longer holds "${find}"`);
      await writeFile(join(copy, 'dist', file), code.replace(find, put));
    }
    return await use(join(copy, 'dist/services/cli/src/main.js'));
  } finally {
    await rm(copy, { recursive: true, force: true });
  }
}
