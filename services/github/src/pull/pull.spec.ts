import { expect, test } from '@jest/globals';
import { VERDICT_CHECK } from '#contracts';
import { checksOf, workflowsOf } from './check-states.js';
import { tailOf } from './log-tail.js';
import { isDue, nudgedBy } from './when-to-look.js';

const run = (conclusion, fields = {}) => ({
  ...{ id: 1, name: 'ci', status: conclusion ? 'completed' : 'queued', conclusion, app: { slug: 'github-actions' } },
  ...fields,
});
const statesOf = (runs, statuses = []) => checksOf(runs, statuses, 'adjutant').map(({ state }) => state);

test.each([
  ['passed', ['success', 'neutral', 'skipped']],
  ['running', [null, 'action_required']],
  ['failed', ['failure', 'timed_out', 'cancelled', 'stale', 'something_new']],
])('these check runs count as %s: %j', (state, conclusions) =>
  expect(conclusions.flatMap((conclusion) => statesOf([run(conclusion)]))).toEqual(conclusions.map(() => state)),
);

test('commit statuses count too', () => {
  const statuses = ['success', 'pending', 'failure', 'error'].map((state) => ({ id: 1, context: state, state }));
  expect(statesOf([], statuses)).toEqual(['passed', 'running', 'failed', 'failed']);
});

test("the verdict's own check is left out, and one that takes its name is not", () => {
  expect(statesOf([run('failure', { name: VERDICT_CHECK, app: { slug: 'adjutant' } })])).toEqual([]);
  expect(statesOf([run('failure', { name: VERDICT_CHECK })])).toEqual(['failed']);
});

test('a later run of the same name hides a cancelled one, but no failure', () => {
  expect(statesOf([run('cancelled'), run('success', { id: 2 })])).toEqual(['passed']);
  expect(statesOf([run('failure'), run('success', { id: 2 })])).toEqual(['failed', 'passed']);
});

test.each([
  ['between two jobs', run(null), [run('success')], ['running']],
  ['queued, with no job yet', run(null), [], ['running']],
  ['waiting for a go-ahead', run('action_required'), [], ['running']],
  ['that could not start', run('startup_failure'), [], ['failed']],
  ['whose job still runs', run(null), [run(null)], []],
  ['whose job has failed', run('failure'), [run('failure')], []],
  ['that has passed', run('success'), [run('success')], []],
  ['of an app that never reports', run(null, { app: { slug: 'idle' } }), [], []],
])('a workflow %s adds what its runs do not say', (_what, suite, runs, states) =>
  expect(workflowsOf([suite], runs).map(({ state }) => state)).toEqual(states),
);

test("a log's tail ends at its last error, without times and colours", () => {
  const lines = ['first', ...Array(500).fill('noise'), '\u001b[31mnot ok\u001b[0m', '##[error]Exit 1', 'Cleaning up'];
  const tail = tailOf(lines.map((line) => `2026-01-01T00:00:00.0000000Z ${line}\r\n`).join(''));
  expect(tail).toMatch(/^noise\n[^]*\nnot ok\n##\[error\]Exit 1$/);
  expect(tailOf('x'.repeat(1_000_000))).toHaveLength(8000);
});

const watched = { id: 't', number: 2, branch: 'task', base: 'main', sha: 'a' };

test('a nudge finds a task by its number, head, branch or base', () => {
  const finds = (nudge) => nudgedBy(nudge, [watched]).length;
  expect([{ number: 2 }, { sha: 'a' }, { branch: 'task' }, { branch: 'main' }].map(finds)).toEqual([1, 1, 1, 1]);
  expect([{ number: 3 }, { sha: 'b' }, { branch: 'other' }].map(finds)).toEqual([0, 0, 0]);
});

test('a wait is looked at sooner than the poll, but only while it is fresh', () => {
  const waits = { ...watched, waitingSince: new Date(0).toISOString() };
  expect([isDue(watched, 0, 6000, 30_000), isDue(watched, 0, 30_000, 30_000)]).toEqual([false, true]);
  expect([isDue(waits, 0, 6000, 30_000), isDue(waits, 600_000, 606_000, 30_000)]).toEqual([true, false]);
});
