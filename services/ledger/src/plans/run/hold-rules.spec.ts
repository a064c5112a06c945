import { describe, expect, test } from '@jest/globals';
import {
  AddJob,
  AwaitStep,
  DropMember,
  EndRun,
  EndStep,
  HoldTask,
  idFrom,
  LinkPullRequest,
  OpenTask,
} from '#contracts';
import { OverrideDone, RecordReassignment, ReleaseTask, RetireTask, SendBack, SetStatus, StartRun } from '#contracts';
import { scenario } from '#eventing';
import { shaOf } from '../../../../../test/support/examples.js';
import { needOf } from '../../attention/attention-rules.js';
import { MAX_AUTOMATIC_STEPS, ORPHANED } from '../../task/next-step.js';
import { task } from '../../task/task.js';

const { given, event } = scenario(task);

const runId = (jobId) => idFrom('run', jobId, 0);
const add = (jobId) => new AddJob('t', { jobId, kind: 'engineer', requester: 'ada', commands: {}, places: 1 });
const start = (jobId) => new StartRun('t', { runId: runId(jobId) });
const end = (jobId) =>
  new EndRun('t', { jobId, runId: runId(jobId), outcome: { status: 'finished' }, uncollectedCards: [] });
const hold = (why = 'stopped', planNumber = 1) => new HoldTask('t', { planId: `p${planNumber}`, planNumber, why });
const release = (more = {}) => new ReleaseTask('t', { planId: 'p1', note: 'shop.note', ...more });
const link = new LinkPullRequest('t', { number: 2, url: 'https://github.com/acme/shop/pull/2', sha: shaOf('a') });
const markDone = new OverrideDone('t', { by: 'ben', at: '2026-01-01T00:00:00.000Z' });

const opened = given().after(
  new OpenTask('t', {
    ...{ projectId: 'shop', number: 1, title: 'Cart', requester: 'ada', conversationId: 'c', repo: 'acme/shop' },
    ...{ branch: 'b', detail: 'shop.detail', step: { planId: 'p1', planNumber: 1, stepId: 'cart', bases: [] } },
  }),
);
const working = opened.after(add('e'), start('e'));
const held = working.after(hold());

describe('a held task', () => {
  test('has its job stopped, and the end of that job wakes nobody', () => {
    expect(held.state).toMatchObject({ jobs: [{ status: 'stopped' }], openSteps: [], held: { why: 'stopped' } });
    held.when(end('e')).thenNothing();
    held.when(hold()).thenNothing();
  });

  test.each([
    ['a job', add('f')],
    ['done', new SetStatus('t', { status: 'done' })],
    ['a question', new SetStatus('t', { status: 'needs_input', question: 'Why?' })],
    ['a new requester', new RecordReassignment('t', { requester: 'ben', by: 'ben', moved: false, turnId: 'u' })],
  ])('refuses %s', (_, command) => held.when(command).thenRefused('task-held'));

  test('records a pull request, a review and the end of a turn, and neither wakes nor asks anyone', () => {
    const review = new SendBack('t', { key: 'k', cause: 'review', note: 'shop.review' });
    const turn = [
      new AwaitStep('t', { turnId: 'u' }),
      new EndStep('t', { turnId: 'u', outcome: { status: 'failed' } }),
    ];
    expect(held.after(link, review, ...turn).state).toMatchObject({
      ...{ status: 'in_progress', openSteps: [], automaticSteps: 0 },
      ...{ pullRequest: { number: 2 }, feedback: [{ key: 'k' }] },
    });
  });

  test('stays out of Needs you, however long it waits', () =>
    expect(needOf(held.state, new Date(0), new Date())).toBeUndefined());

  test('can still be closed by a member, which ends the hold for good', () => {
    for (const closing of [markDone, new SetStatus('t', { status: 'abandoned' })]) {
      expect(held.after(closing).state.held).toBeUndefined();
      held.after(closing).when(hold()).thenNothing();
      held.after(closing).when(release()).thenNothing();
    }
  });

  test('belongs to the later of two plans', () => {
    const twice = opened.after(hold('planned', 1), hold('planned', 2));
    twice.when(hold('planned', 1)).thenNothing();
    twice.when(release()).thenNothing();
  });
});

describe('a release', () => {
  test('gives the coordinator one turn, and another for each later hold', () => {
    held.after(release()).when(release()).thenNothing();
    expect(new Set(held.after(release(), hold(), release()).state.openSteps).size).toBe(2);
  });

  test('passes on the question that the hold put aside', () => {
    const asking = working.after(new SetStatus('t', { status: 'needs_input', question: 'Which?' }), hold('amendment'));
    expect(asking.state).toMatchObject({ status: 'in_progress', question: undefined });
    const turnId = idFrom('release', 'b', 0);
    asking
      .after(hold())
      .when(release())
      .thenEmits(
        event('task.released', { note: 'shop.note', turnId, question: 'Which?' }),
        event('task.step-awaited', { turnId }),
      );
  });

  test('starts the count of automatic steps again', () => {
    const rounds = Array.from({ length: MAX_AUTOMATIC_STEPS }, (_, n) => [add(`j${n}`), start(`j${n}`), end(`j${n}`)]);
    const again = opened.after(...rounds.flat(), hold(), release(), add('e'), start('e'), end('e'));
    expect(again.state.status).toBe('in_progress');
  });

  test('leaves a step that never had an engineer to the server', () =>
    opened
      .after(hold())
      .when(release())
      .thenEmits(event('task.released', { note: 'shop.note' })));

  test("gives a former member's task to the plan's new requester, or else asks for one", () => {
    const left = held.after(new DropMember('t', { personId: 'ada', owner: 'olga' }));
    expect(left.state).toMatchObject({ orphaned: true, status: 'in_progress' });
    expect(left.after(release({ heir: 'ben' })).state).toMatchObject({ requester: 'ben', orphaned: false });
    expect(left.after(release()).state).toMatchObject({ question: ORPHANED, openSteps: [] });
  });
});

test('retiring abandons an unfinished task, and keeps a finished one', () => {
  const retire = new RetireTask('t', { why: 'superseded' });
  expect(working.after(retire).state).toMatchObject({
    status: 'abandoned',
    retired: 'superseded',
    jobs: [{ status: 'stopped' }],
  });
  working.after(markDone).when(retire).thenNothing();
});
