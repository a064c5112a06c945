import { once } from 'node:events';
import { expect, test } from '@jest/globals';
import { troubleOf } from './stage.js';
import { perform } from './step.js';

const run = (work, seconds = 60, graceMs?) =>
  perform(
    { name: 'Seed', command: 'run seed', seconds, work },
    new AbortController().signal,
    async () => {},
    String,
    graceMs,
  );

test('a stage that outlasts its time fails, with its log', async () => {
  const hang = async (progress) => {
    progress.add('\u001b[32mwaiting\u001b[0m');
    await once(new EventTarget(), 'never', { signal: progress.signal });
  };
  expect(await run(hang, 0.01)).toMatchObject({
    state: 'failed',
    problem: 'did not finish within 0.01 seconds',
    log: 'waiting',
  });
});

test('a stage fails in time although its work never ends, as on an engine that has frozen', async () => {
  const { state, problem } = await run(() => new Promise(() => {}), 0.01, 1);
  expect([state, problem]).toEqual(['failed', 'did not finish within 0.01 seconds']);
});

test('only the end of a long log is kept', async () => {
  const { state, log } = await run(async (progress) => progress.add(`${'x'.repeat(50_000)}the end`));
  expect([state, log.length, log.slice(-7)]).toEqual(['passed', 16_000, 'the end']);
});

test.each([
  ['start', { Running: true, Health: { Status: 'starting' } }, undefined],
  ['start', { Running: true, Health: { Status: 'unhealthy' } }, 'api failed its health check'],
  ['start', { Running: false, ExitCode: 0 }, 'api ended with exit code 0'],
  ['run', { Running: false, ExitCode: 0 }, undefined],
  ['run', { Running: false, ExitCode: 137, OOMKilled: true }, 'api ran out of its 64 MiB of memory'],
])('%s: %j', (kind, state, trouble) =>
  expect(troubleOf(kind, { name: 'api', mem_limit: 2 ** 26 }, state)).toBe(trouble),
);
