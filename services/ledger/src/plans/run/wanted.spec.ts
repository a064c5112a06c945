import { expect, test } from '@jest/globals';
import { fenceUntrusted } from '#contracts';
import { shaOf } from '../../../../../test/support/examples.js';
import { acceptanceOf, passagesWithin } from './step-detail.js';
import { holdOnOrigin, holdOnStep, isNews, progressOf } from './wanted.js';

const [A, B] = [shaOf('a'), shaOf('b')];
const plan = (status, amendments = []) => ({ id: 'p', number: 1, status, amendments });
const done = { status: 'done', branch: 'b', jobs: [{}], pullRequest: { number: 2, sha: A } };

test.each([
  ['draft', 'stopped', 'planned'],
  ['running', undefined, 'planned'],
  ['paused', undefined, 'planned'],
  ['stopped', 'stopped', 'planned'],
  ['done', undefined, undefined],
  ['failed', undefined, undefined],
  ['discarded', undefined, undefined],
])('a %s plan holds its steps as %s, and the task that it is for as %s', (status, step, origin) =>
  expect([holdOnStep(plan(status), 't')?.why, holdOnOrigin(plan(status))?.why]).toEqual([step, origin]),
);

test('an amendment holds only its proposer, and only while it is open', () => {
  const proposed = (status) => plan('paused', [{ status, proposer: { taskId: 't' } }]);
  expect(holdOnStep(proposed('open'), 't').why).toBe('amendment');
  expect([holdOnStep(proposed('open'), 'other'), holdOnStep(proposed('declined'), 't')]).toEqual([
    undefined,
    undefined,
  ]);
});

test.each([
  ['a pass on its head', { verdict: { result: 'pass', sha: A } }, A, true],
  ['no verdict', {}, A, false],
  ['issues', { verdict: { result: 'issues', sha: A } }, A, false],
  ['a merge of a later head', { status: 'merged', verdict: { result: 'pass', sha: A }, ending: { sha: B } }, B, false],
])("a step's commit after %s", (_, more, sha, verified) =>
  expect(progressOf({ ...done, ...more })).toEqual({
    status: 'done',
    commit: { branch: 'b', pullRequest: 2, sha, verified },
  }),
);

test('a task that was only filed says nothing of its step', () =>
  expect(progressOf({ status: 'open', jobs: [] })).toBeUndefined());

test('a step that is done again on another commit is news', () => {
  const known = progressOf(done);
  const later = progressOf({ ...done, pullRequest: { number: 2, sha: B } });
  expect([isNews(known, known), isNews(later, known)]).toEqual([false, true]);
});

test('each condition is one item, whatever lines it has', () =>
  expect(acceptanceOf({ acceptance: ['It adds up.\n- Even 0', 'Tests pass.'] })).toBe(
    '- It adds up. - Even 0\n- Tests pass.',
  ));

test('what does not fit is left out whole, and counted', () =>
  expect(passagesWithin(['Goal', fenceUntrusted('a note', 'x'.repeat(100)), 'Short'], 3, 50)).toBe(
    'Goal\n\nShort\n\n1 more did not fit here. read_plan has all of plan 3.',
  ));
