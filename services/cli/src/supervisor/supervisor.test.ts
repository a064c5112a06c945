import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Settings, startOf } from '#platform';
import { Claim } from '../home/claim.js';
import { writeRunRecord } from '../home/run-record.js';
import type { ChildSpec } from './child.js';
import { Supervisor } from './supervisor.js';

let home: string;
let supervisor: Supervisor;

beforeEach(async () => {
  home = await mkdtemp(join(tmpdir(), 'adjutant-'));
  supervisor = new Supervisor(home, { backOffMs: 1 });
});

afterEach(async () => {
  await supervisor.stop();
  await rm(home, { recursive: true });
});

const SCRIPT = `
  const fs = require('node:fs');
  const [home, name] = process.argv.slice(1);
  if (fs.existsSync(home + '/broken')) { console.error('FATAL: broken\\nHINT: mend it'); process.exit(3); }
  process.on('SIGTERM', () => { fs.appendFileSync(home + '/stopped', name + ' '); process.exit(); });
  process.on('message', () => {});
  process.send({ ready: true });`;

const child = (name: string): ChildSpec => ({
  name,
  command: process.execPath,
  args: ['-e', SCRIPT, home, name],
  stopSignal: 'SIGTERM',
});

test('children stop in the reverse of their first start, also after a restart', async () => {
  await supervisor.start(child('first'));
  await supervisor.start(child('second'));
  process.kill(supervisor.processes[0]!.pid, 'SIGKILL');
  expect(await once(supervisor, 'restarted')).toEqual(['first']);
  await supervisor.stop();
  expect(await readFile(join(home, 'stopped'), 'utf8')).toBe('second first ');
});

test('a child that cannot start is reported with its cause and its log', async () => {
  await writeFile(join(home, 'broken'), '');
  await expect(supervisor.start(child('store'))).rejects.toThrow(
    `store cannot start: FATAL: broken (log: ${home}/logs/store.log)`,
  );
});

test('it gives up on a child that no longer starts', async () => {
  await supervisor.start(child('store'));
  await writeFile(join(home, 'broken'), '');
  process.kill(supervisor.processes[0]!.pid, 'SIGKILL');
  const [error] = await once(supervisor, 'gaveUp');
  expect(error.message).toContain('store cannot start: FATAL: broken');
  expect(supervisor.processes).toEqual([]);
});

test("claiming a home ends a killed supervisor's children, but not a stranger who got one's pid", async () => {
  const [leftover, stranger] = [spawn('cat'), spawn('cat')];
  writeRunRecord(home, {
    owner: { pid: process.pid, started: 'before a crash' },
    serving: true,
    processes: [
      { name: 'nats', pid: leftover.pid!, started: startOf(leftover.pid!)! },
      { name: 'postgres', pid: stranger.pid!, started: 'before a crash' },
    ],
  });
  const claim = await Claim.take(new Settings({ ADJUTANT_HOME: home }), { serving: true });
  expect(startOf(leftover.pid!)).toBeUndefined();
  stranger.stdin.end();
  expect(await once(stranger, 'exit')).toEqual([0, null]);
  await claim!.release();
});
