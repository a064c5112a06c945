import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { copyFile, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { describeComputerContract } from '../../../../../test/support/computer-contract.js';
import { listenForProbes, processesNaming, writeProbeProduct } from '../../../../../test/support/probes.js';
import { startServers } from '../../../../../test/support/servers.js';
import { until } from '../../../../../test/support/until.js';
import { stopAllComputers } from '../../index.js';
import { packFlags } from '../../prepared/prepared-homes.js';
import { thisProduct } from './product.js';
import { SandboxProvider } from './sandbox-provider.js';

const bwrap = process.env.ADJUTANT_BWRAP;
const cleanUps = [];
// The scratch folder, like the servers' home, is closed to all but its owner.
let servers, scratch, product;
beforeAll(async () => {
  servers = await startServers();
  scratch = await mkdtemp(join(tmpdir(), 'sandbox-'));
  product = await writeProbeProduct(join(scratch, 'product'));
});
afterAll(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
  await servers?.stop();
  await rm(scratch, { recursive: true, force: true });
});

describeComputerContract(() => ({
  servers,
  provider: () => new SandboxProvider({ home: servers.home, bwrap }, product),
}));

async function aHome({ home = join(scratch, randomUUID().slice(0, 8)), ...changes } = {}) {
  const provider = new SandboxProvider({ home, bwrap: changes.bwrap ?? bwrap }, { ...product, ...changes });
  const probes = await listenForProbes(home);
  cleanUps.push(() => provider.remove('one').finally(probes.close));
  const start = () => provider.start('one', 'key').then(() => probes.next('key'));
  return { home, provider, probes, start, folder: join(home, 'computers', 'one') };
}

/** Starts a computer from a process of its own, which is killed as soon as that is done or `sabotage` says. */
function startAndDie(home, { sabotage = '', stdio = [] } = {}) {
  const module = join(thisProduct().root, 'dist/services/computers/src/providers/sandbox/sandbox-provider.js');
  const program = `
    const die = () => process.kill(process.pid, 'SIGKILL');
    ${sabotage}
    const { SandboxProvider } = await import(${JSON.stringify(module)});
    await new SandboxProvider(...${JSON.stringify([{ home, bwrap }, product])}).start('one', 'key');
    die();`;
  const options = { stdio: ['ignore', 'ignore', 'inherit', ...stdio] };
  expect(spawnSync(process.execPath, ['--input-type=module', '-e', program], options).signal).toBe('SIGKILL');
}

test('a computer outlives the process that started it, holds none of its descriptors, and is stopped at the exit', async () => {
  const { home, provider, probes } = await aHome();
  startAndDie(home, { stdio: [...Array(97).fill('ignore'), 2] });
  const probe = await probes.next('key');
  expect(await probe.sh('ls /proc/$PPID/fd/100')).toMatchObject({ ok: false });
  expect(await provider.running()).toEqual(['one']);
  await stopAllComputers(new Settings({ ADJUTANT_HOME: home }));
  expect(await provider.running()).toEqual([]);
  expect(processesNaming(home)).toEqual([]);
});

test('a crash between spawning a computer and recording it leaves no stray', async () => {
  const { home, folder } = await aHome();
  const sabotage = `(await import('node:fs')).default.renameSync = die; (await import('node:module')).syncBuiltinESMExports();`;
  startAndDie(home, { sabotage });
  await until('the keeper to give up', () => !processesNaming(home).length);
  expect(existsSync(join(folder, 'worker.log'))).toBe(false);
});

test('a computer dies whole with its keeper', async () => {
  const { home, folder, provider, start } = await aHome();
  const marker = randomUUID();
  await (await start()).sh(`setsid -f bash -c 'sleep 600; true' ${marker} &>/dev/null`);
  process.kill(JSON.parse(readFileSync(join(folder, 'process.json'), 'utf8')).pid, 'SIGKILL');
  await until('every process to end', () => !processesNaming(home).length && !processesNaming(marker).length);
  expect(await provider.isRunning('one')).toBe(false);
});

test('a process that was given a recorded pid later is left alone', async () => {
  const { folder, provider } = await aHome();
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'process.json'), JSON.stringify({ pid: process.pid, started: 'earlier' }));
  expect(await provider.isRunning('one')).toBe(false);
  await provider.stop('one');
});

test('the data folder stays hidden when it lies below a mounted one', async () => {
  const { start } = await aHome({ home: join(product.root, 'node_modules', 'data') });
  const probe = await start();
  expect(await probe.sh('ls -A /opt/adjutant/node_modules/data')).toEqual({ ok: true, output: '' });
});

test('a node below a closed folder comes with its npm and nothing else of its prefix', async () => {
  const prefix = join(scratch, 'nvm');
  await mkdir(join(prefix, 'lib/node_modules/npm/bin'), { recursive: true });
  await mkdir(join(prefix, 'bin'));
  await copyFile(process.execPath, join(prefix, 'bin/node'));
  await writeFile(join(prefix, 'bin/private'), '');
  const npm = '#!/usr/bin/env node\nconsole.log("its own npm")';
  await writeFile(join(prefix, 'lib/node_modules/npm/bin/npm-cli.js'), npm, { mode: 0o755 });
  const probe = await (await aHome({ node: join(prefix, 'bin/node') })).start();
  expect((await probe.sh('npm; ls $(dirname $(command -v node))')).output).toBe('its own npm\nnode\nnpm\nnpx');
  expect(statSync(scratch).mode & 0o777).toBe(0o700);
});

test('the log keeps only the newest output', async () => {
  const root = join(scratch, 'talker');
  await writeProbeProduct(root);
  const flood = `for (let i = 0; i < 6000; i++) console.log('x'.repeat(1000)); console.log('the end');`;
  await writeFile(join(root, 'dist/worker/src/main.js'), flood);
  const { provider, folder } = await aHome({ root });
  await provider.start('one', 'key');
  await until('the worker to end', async () => !(await provider.isRunning('one')));
  expect(await provider.lastWords('one')).toBe('the end');
  for (const name of ['worker.log', 'worker.log.1'])
    expect(statSync(join(folder, name)).size).toBeLessThanOrEqual(2 ** 20);
});

test('a start that fails names the cause', async () => {
  const blocked = join(scratch, 'blocked-bwrap');
  await writeFile(blocked, '#!/bin/sh\necho "bwrap: No permissions to create new namespace" >&2; exit 1', {
    mode: 0o755,
  });
  await expect((await aHome({ bwrap: blocked })).start()).rejects.toThrow(/new namespace\. .*(sysctl -w|--privileged)/);
  await expect((await aHome({ bwrap: '/no/bwrap' })).start()).rejects.toThrow('bubblewrap (/no/bwrap) is missing');
  await expect((await aHome({ root: scratch })).start()).rejects.toThrow('main.js is missing');
});

test('a copy of a home that is cut short leaves none, and a whole one is a home of its own', async () => {
  const { provider, probes, start } = await aHome();
  cleanUps.push(() => provider.remove('two'));
  const [one, copier] = [await start(), await provider.copierFor()];
  await one.sh('seq 99999 >~/kept; touch ~/private');
  const archive = await buffer(copier.pack('one', packFlags(['private']), new AbortController().signal));
  await expect(copier.unpack('two', Readable.from([archive.subarray(0, 99_999)]))).rejects.toThrow('Unexpected EOF');
  expect(copier.hasHome('two')).toBe(false);

  await copier.unpack('two', Readable.from([archive]));
  await provider.start('two', 'other');
  const two = await probes.next('other');
  expect((await two.sh('ls -A ~; tail -1 ~/kept; echo changed >~/kept')).output).toBe('kept\n99999');
  expect((await one.sh('tail -1 ~/kept')).output).toBe('99999');
});
