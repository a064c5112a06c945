import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { afterEach, expect, test } from '@jest/globals';
import { killProcessesOf, markOf } from './processes.js';
import { runStep } from './setup.js';

const turnId = randomUUID();
const env = { PATH: process.env.PATH, ...markOf(turnId) };
const run = (command, limitSeconds = 60) =>
  runStep(command, { cwd: tmpdir(), env, limitSeconds, signal: new AbortController().signal });

afterEach(() => killProcessesOf(turnId));

test('a step that hangs is cut off', async () => {
  expect((await run('sleep 600', 0.1)).problem).toBe('did not finish within 0.1 seconds');
});

test('a step may leave a server running', async () => {
  expect(await run('sleep 600 & echo started')).toEqual({ output: 'started\n' });
});
