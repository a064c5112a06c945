import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
let checkout: string;

async function write(path: string, content: string | object) {
  await mkdir(dirname(join(checkout, path)), { recursive: true });
  await writeFile(join(checkout, path), typeof content === 'string' ? content : JSON.stringify(content));
}

const env = { PATH: process.env.PATH, npm_config_offline: 'true', npm_config_update_notifier: 'false' };
const inCheckout = (command: string, ...args: string[]) => promisify(execFile)(command, args, { cwd: checkout, env });
const adjutant = (...args: string[]) => inCheckout('npm', 'run', '-s', 'adjutant', '--', ...args);
const writeMain = (code: string) => write('services/cli/src/main.ts', code);

// The real scripts, around a one-line program.
beforeAll(async () => {
  checkout = await mkdtemp(join(tmpdir(), 'adjutant checkout '));
  await cp(join(ROOT, 'scripts'), join(checkout, 'scripts'), { recursive: true });
  const { scripts } = JSON.parse(await readFile(join(ROOT, 'package.json'), 'utf8'));
  await write('package.json', { type: 'module', scripts });
  await write('package-lock.json', { packages: {} });
  await write('node_modules/.package-lock.json', { packages: {} });
  await symlink(join(ROOT, 'node_modules/typescript'), join(checkout, 'node_modules/typescript'));
  const compilerOptions = { module: 'nodenext', lib: ['es5'], rootDir: '.', outDir: 'dist' };
  await write('tsconfig.json', { compilerOptions, include: ['services/*/src'] });
});

afterAll(() => rm(checkout, { recursive: true }));

test('two runs at once build once, and keep stdout for the answer', async () => {
  await writeMain('console.log(process.argv.slice(2).join())');
  const runs = await Promise.all([adjutant('status', '--json'), adjutant('export')]);
  expect(runs.map(({ stdout }) => stdout)).toEqual(['status,--json\n', 'export\n']);
  expect(runs.map(({ stderr }) => stderr).join('')).toBe('Building\n');
});

test('a changed source is built, SIGTERM to npm reaches it, and its exit code comes back', async () => {
  await writeMain("process.on('SIGTERM', () => process.exit(7)); process.stdin.resume(); console.log('up')");
  const npm = spawn('npm', ['start', '-s'], { cwd: checkout, env });
  await once(npm.stdout, 'data');
  npm.kill('SIGTERM');
  expect(await once(npm, 'exit')).toEqual([7, null]);
});

test.each([
  ['the locked version', { version: '1.0.0' }, { version: '1.0.0' }, false],
  ['another version', { version: '1.0.1' }, { version: '1.0.0' }, true],
  ['a missing package', { version: '1.0.0' }, undefined, true],
  ["another platform's package missing", { version: '1.0.0', optional: true }, undefined, false],
])('with %s, whether to install is judged rightly', async (_case, locked, installed, stale) => {
  await write('package-lock.json', { packages: { '': {}, 'node_modules/a': locked } });
  await write('node_modules/.package-lock.json', { packages: { 'node_modules/a': installed } });
  const ask = "import('./scripts/staleness.js').then((module) => console.log(module.modulesAreStale()))";
  expect((await inCheckout(process.execPath, '-e', ask)).stdout).toBe(`${stale}\n`);
});
