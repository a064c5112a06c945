// What the npm scripts run. It imports no package, since none may be installed yet.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { join } from 'node:path';
import { buildIsStale, modulesAreStale, root } from './staleness.js';

const LONG_RUNS = { bench: 'test/bench/main.ts', soak: 'test/faults/soak/main.ts' };

/** Runs a program that gets our signals, and ends this process with its exit code if it fails. */
async function runOrExit(command, args, options) {
  const child = spawn(command, args, { cwd: root, ...options });
  const forward = (signal) => (options.detached ? process.kill(-child.pid, signal) : child.kill(signal));
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  for (const signal of signals) process.on(signal, forward);
  const [code, signal] = await once(child, 'exit').catch((error) => fail(`cannot run ${command}: ${error.message}`));
  for (const signal of signals) process.off(signal, forward);
  if (code !== 0) process.exit(code ?? 128 + constants.signals[signal]);
}

function fail(reason) {
  console.error(`adjutant: ${reason}`);
  process.exit(1);
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) fail(`Node 20.19 or later is needed, and this is ${process.version}`);
if (process.platform !== 'linux') fail('Linux is needed, since agents run inside bubblewrap');

const [program, ...args] = process.argv.slice(2);
// The unit tier runs the source, and the package tests build a clone.
const builds = !['unit', 'package'].includes(program);

if (program === 'build' || modulesAreStale() || (builds && buildIsStale())) {
  // The lock makes a second run wait for the first. All output goes to stderr, so that `--json` stays clean.
  const prepare = [process.execPath, 'scripts/prepare.js', ...(builds ? ['--build'] : [])];
  await runOrExit('flock', ['scripts', ...prepare], { stdio: ['ignore', 2, 2], detached: true });
}

if (program === 'adjutant') {
  // In this very process, so that signals and the exit code need no passing on.
  process.argv.splice(2, 1);
  await import('../dist/services/cli/src/main.js');
} else if (program in LONG_RUNS) {
  const loader = ['--import', './test/unit/setup.js'];
  await runOrExit(process.execPath, [...loader, LONG_RUNS[program], ...args], { stdio: 'inherit' });
} else if (program !== 'build') {
  const node = ['--experimental-vm-modules', '--no-warnings=ExperimentalWarning'];
  const jest = join(root, 'node_modules/jest/bin/jest.js');
  const tier = { test: [], unit: ['--selectProjects', 'unit'] }[program] ?? [
    '--config',
    `test/${program}/jest.config.js`,
  ];
  await runOrExit(process.execPath, [...node, jest, ...args, ...tier], { stdio: 'inherit' });
}
