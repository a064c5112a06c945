import { expect, test } from '@jest/globals';
import { AddJob, DropMember, EndRun, idFrom, OpenTask, SetStatus, StartRun, TakeOverTask } from '#contracts';
import { scenario } from '#eventing';
import { ORPHANED } from '../task/next-step.js';
import { task } from '../task/task.js';

const { given } = scenario(task);
const runId = idFrom('run', 'e', 0);
const add = (requester) => new AddJob('t', { jobId: 'e', kind: 'engineer', requester, commands: {}, places: 1 });
const start = new StartRun('t', { runId });
const end = (status, uncollectedCards = []) =>
  new EndRun('t', { jobId: 'e', runId, outcome: { status }, uncollectedCards });
const drop = (personId) => new DropMember('t', { personId, owner: 'ada' });
const thread = { channel: 'shop', ts: '2.0' };
const takeOver = (requester) => new TakeOverTask('t', { requester, thread, conversationId: 'new' });

const bens = given().after(
  new OpenTask('t', {
    ...{ projectId: 'shop', number: 1, title: 'Footer', requester: 'ben', conversationId: 'old' },
    ...{
      repo: 'acme/shop',
      branch: 'adjutant/task-1',
      detail: 'shop.detail',
      thread: { channel: 'dm-ben', ts: '1.0' },
    },
  }),
);
const orphaned = bens.after(drop('ben'));

test.each([
  ['queued', [add('ben')]],
  ['working', [add('ben'), start]],
  ['waiting', [add('ben'), start, end('parked', ['push'])]],
])("a former member's %s job stops, and the owner is told why", (status, commands) => {
  const before = bens.after(...commands);
  expect(before.state.jobs).toMatchObject([{ status }]);
  expect(before.after(drop('ben'), start, end('finished')).state).toMatchObject({
    ...{ status: 'needs_input', question: ORPHANED, requester: 'ada', orphaned: true, thread: undefined },
    jobs: [{ status: 'stopped', reason: expect.stringContaining('no longer a member') }],
    automaticSteps: 0,
  });
});

test("whoever has the task next does not get the former member's conversation", () => {
  const taken = orphaned.after(new TakeOverTask('t', { requester: 'dee' }));
  const inherited = bens.after(add('dee'), drop('ben'));
  for (const { state } of [taken, inherited]) {
    expect(state).toMatchObject({ requester: 'dee', conversationId: expect.not.stringMatching(/^old$/) });
  }
});

test('a question that the task was asking is kept', () => {
  const asking = bens.after(new SetStatus('t', { status: 'needs_input', question: 'Which colour?' }));
  expect(asking.after(drop('ben')).state.question).toContain('Which colour?');
});

test('a second drop, or one of someone with no part in it, changes nothing', () => {
  orphaned.when(drop('ben')).thenNothing();
  bens.after(add('ben')).when(drop('dee')).thenNothing();
});

test('a finished task is left alone', () =>
  bens
    .after(new SetStatus('t', { status: 'done' }))
    .when(drop('ben'))
    .thenNothing());

test("another member's job goes on, and makes the task theirs", () =>
  expect(bens.after(add('dee'), drop('ben')).state).toMatchObject({
    ...{ status: 'in_progress', requester: 'dee', orphaned: false, thread: undefined },
    jobs: [{ status: 'queued' }],
  }));

test("their job on another member's task stops, and that member is asked", () =>
  expect(bens.after(add('dee'), drop('dee')).state).toMatchObject({
    ...{ status: 'needs_input', requester: 'ben', question: expect.stringContaining('so it was stopped') },
    jobs: [{ status: 'stopped' }],
  }));

test('no step runs as the owner who only stands in', () =>
  expect(orphaned.after(add('dee'), start, end('finished')).state).toMatchObject({
    question: ORPHANED,
    automaticSteps: 0,
  }));

test('the first member to carry it on gets it, with its steps', () => {
  const taken = orphaned.after(takeOver('dee'));
  taken.when(takeOver('ada')).thenNothing();
  expect(taken.after(add('dee'), start, end('finished')).state).toMatchObject({
    ...{ status: 'in_progress', requester: 'dee', thread, conversationId: 'new', moves: 2, automaticSteps: 1 },
  });
});

test("a member's task cannot be taken", () => bens.when(takeOver('dee')).thenNothing());
