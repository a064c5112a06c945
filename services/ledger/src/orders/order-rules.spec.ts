import { describe, expect, test } from '@jest/globals';
import { AddJob, AddTaskFiles, EndRun, EndStep, LinkPullRequest, ObserveHead, OpenTask } from '#contracts';
import { OverrideDone, RecordCardThread, RecordReassignment, ReportVerdict, SetPriority, SetStatus } from '#contracts';
import { idFrom, questionIdOf, RecordTaskAnswer, StartRun, threadOfTask } from '#contracts';
import { scenario } from '#eventing';
import { OFFERED } from '../task/next-step.js';
import { task } from '../task/task.js';

const { given } = scenario(task);
const [A, B] = ['a', 'b'].map((letter) => letter.repeat(40));
const thread = { channel: 'dm-ada', ts: '1.1' };
const filing = { projectId: 'shop', title: 'Footer', requester: 'ada', conversationId: 'c', thread };
const open = (fields = {}) =>
  given().after(new OpenTask('t', { ...filing, number: 1, repo: 'a/b', branch: 'b', detail: 'shop.t', ...fields }));
const runId = idFrom('run', 'j', 0);
const job = (fields = {}) => [
  new AddJob('t', { jobId: 'j', kind: 'engineer', requester: 'ada', places: 1, ...fields }),
  new StartRun('t', { runId }),
];
const endRun = new EndRun('t', { jobId: 'j', runId, outcome: { status: 'finished' }, uncollectedCards: [] });
const working = open().after(...job());

describe('Mark done', () => {
  const at = '2027-01-01T12:00:00.000Z';
  const markDone = new OverrideDone('t', { by: 'ben', at });
  const linked = open().after(new LinkPullRequest('t', { number: 2, url: 'https://x.test/2', sha: A }));
  const done = linked.after(markDone);
  const reopen = (askedAt?) => new SetStatus('t', { status: 'in_progress', askedAt });

  test('needs no verdict, and records that there was none', () =>
    expect(done.state).toMatchObject({ status: 'done', override: { by: 'ben', at, head: A, verdict: undefined } }));
  test('records a stale pass as stale', () => {
    const { state } = linked.after(
      ...job({ kind: 'verifier', sha: A }),
      new ReportVerdict('t', { jobId: 'j', result: 'pass', summary: 'Fine' }),
      new ObserveHead('t', { sha: B, landingsBegun: 0 }),
      markDone,
    );
    expect(state.override).toMatchObject({ head: B, verdict: { result: 'pass', sha: A, stale: true } });
  });
  test('stops the job, whose end then wakes nobody', () => {
    expect(working.after(markDone).state.jobs[0].status).toBe('stopped');
    working.after(markDone).when(endRun).thenNothing();
  });
  test('is refused on a closed task', () => done.when(markDone).thenRefused('task-closed'));
  test.each([undefined, '2027-01-01T11:59:59.000Z'])('is not undone by a turn asked for at %s', (askedAt) =>
    done.when(reopen(askedAt)).thenRefused('marked-done'),
  );
  test('is undone by a later request', () =>
    expect(done.after(reopen('2027-01-01T12:00:01.000Z')).state).toMatchObject({ override: undefined }));
  test('ends its priority', () =>
    expect(open().after(new SetPriority('t', { priority: 1, by: 'ada' }), markDone).state.priority).toBeUndefined());
});

describe('reassigning', () => {
  const toBen = (by, moved = false) => new RecordReassignment('t', { requester: 'ben', by, moved, turnId: `by-${by}` });
  const offered = working.after(toBen('ada', true));

  test('to someone else stops the job, and runs nothing in their name', () =>
    expect(offered.state).toMatchObject({
      ...{ requester: 'ben', orphaned: true, question: OFFERED, openSteps: [], moves: 1, thread: undefined },
      jobs: [{ status: 'stopped' }],
    }));
  test('taking it on wakes the coordinator, and keeps the card', () =>
    expect(offered.after(toBen('ben')).state).toMatchObject({
      ...{ status: 'in_progress', orphaned: false, assignedBy: undefined, openSteps: ['by-ben'], moves: 1 },
    }));
  test('so does answering', () => {
    const answer = { questionId: questionIdOf(OFFERED), answer: 'shop.yes', by: 'ben', turnId: 'yes' };
    expect(offered.after(new RecordTaskAnswer('t', answer)).state).toMatchObject({ orphaned: false, moves: 1 });
  });
  test('the end of a step that it cut short asks nothing', () =>
    working
      .after(toBen('ben'))
      .when(new EndStep('t', { turnId: 'old', outcome: { status: 'stopped' } }))
      .thenNothing());
  test('a real question stays', () => {
    const asking = open().after(new SetStatus('t', { status: 'needs_input', question: 'Red?' }));
    expect(asking.after(toBen('ada'), toBen('ben')).state).toMatchObject({ question: 'Red?', openSteps: [] });
  });
  test("a job that is already the taker's goes on", () =>
    expect(open().after(...job({ requester: 'ben' }), toBen('ben')).state.jobs[0].status).toBe('working'));
  test('whoever had it follows it, if its card has moved', () => {
    expect(offered.state.followers).toEqual([{ personId: 'ada', thread, handedOn: true }]);
    expect(working.after(toBen('ada')).state.followers).toBeUndefined();
  });
  test('reopened before it was taken on, it is offered again', () => {
    const done = offered.after(new OverrideDone('t', { by: 'ada', at: '2027-01-01T12:00:00.000Z' }));
    const link = new LinkPullRequest('t', { number: 2, url: 'https://x.test/2', sha: A });
    expect(done.after(link).state.question).toBe(OFFERED);
  });
  test('twice changes nothing', () => offered.when(toBen('ada')).thenNothing());
});

test("a task that is apart has only its card's thread, and an earlier card cannot claim it", () => {
  const own = { channel: 'dm-ada', ts: '2.2' };
  const apart = open({ apart: true });
  expect(threadOfTask(apart.state)).toBeUndefined();
  expect(threadOfTask(apart.after(new RecordCardThread('t', { thread: own, moves: 0 })).state)).toEqual(own);
  apart.when(new RecordCardThread('t', { thread: own, moves: 1 })).thenNothing();
});

test('files that come while the engineer works give it one more turn', () => {
  const add = new AddTaskFiles('t', { lists: ['shop.files'] });
  expect(working.after(add, endRun).state.jobs[0]).toMatchObject({
    status: 'queued',
    runIds: [runId, expect.anything()],
  });
  working.after(add).when(add).thenNothing();
});

test.each(['blocked', 'failed'])('files do not carry an engineer past a turn that ended as %s', (status) => {
  const ended = new EndRun('t', { ...endRun.data, outcome: { status } });
  expect(working.after(new AddTaskFiles('t', { lists: ['shop.files'] }), ended).state.jobs[0].status).toBe(status);
});
