import { describe, expect, test } from '@jest/globals';
import {
  AddJob,
  AwaitStep,
  BeginLanding,
  CloseCard,
  EndLanding,
  EndRun,
  EndStep,
  idFrom,
  LinkPullRequest,
  ObserveHead,
  ObserveReadiness,
  OpenCard,
  OpenTask,
  ReportVerdict,
  SetStatus,
  StartRun,
  StopJob,
} from '#contracts';
import { scenario } from '#eventing';
import { shaOf } from '../../../../test/support/examples.js';
import { MAX_AUTOMATIC_STEPS } from './next-step.js';
import { viewOf } from './standing.js';
import { task } from './task.js';

const { given } = scenario(task);
const [A, B] = [shaOf('a'), shaOf('b')];

const runOf = (jobId, index = 0) => idFrom('run', jobId, index);
const add = (jobId, sha?) =>
  new AddJob('t', { jobId, kind: sha ? 'verifier' : 'engineer', requester: 'ada', commands: {}, places: 2, sha });
const start = (jobId, index = 0) => new StartRun('t', { runId: runOf(jobId, index) });
const end = (jobId, { index = 0, status = 'finished', reason = undefined, cards = [] } = {}) =>
  new EndRun('t', { jobId, runId: runOf(jobId, index), outcome: { status, reason }, uncollectedCards: cards });
const hear = (approvalId, jobId = 'e') =>
  new CloseCard('t', { approvalId, resume: { jobId, note: `${approvalId} landed` } });
const link = (number = 2) => new LinkPullRequest('t', { number, url: 'https://github.com/acme/shop/pull/2', sha: A });
const verdict = (result, jobId = 'v') => new ReportVerdict('t', { jobId, result, summary: 'Checked.' });
const verify = (result, sha = A, jobId = 'v') => [add(jobId, sha), start(jobId), verdict(result, jobId), end(jobId)];
const begin = new BeginLanding('t', { approvalId: 'push' });
const land = (landed = true) => new EndLanding('t', { approvalId: 'push', landed, sha: B });
const done = (sha = A, landingsBegun = 0) => new SetStatus('t', { status: 'done', seen: { sha, landingsBegun } });
const abandon = new SetStatus('t', { status: 'abandoned' });

const opened = given().after(
  new OpenTask('t', {
    ...{ projectId: 'shop', number: 1, title: 'Footer', requester: 'ada', conversationId: 'c' },
    ...{ repo: 'acme/shop', branch: 'adjutant/task-1', detail: 'shop.detail' },
  }),
);
const working = opened.after(add('e'), start('e'));
const built = working.after(link(), end('e'));
const green = (sha, landingsBegun = 0) => {
  const at = '2026-01-01T00:00:00.000Z';
  const readiness = { sha, checks: 'passed', names: [], merge: 'clean', base: 'main', firstSeenAt: at };
  const before = { number: 2, landingsBegun, readings: 0 };
  return new ObserveReadiness('t', { readiness, reasons: [], before, at, patienceSeconds: 60 });
};
const passed = built.after(...verify('pass'), green(A));
const parked = working.after(end('e', { status: 'parked', cards: ['push'] }));

const view = ({ state }) => viewOf('t', state);
const lastJob = ({ state }) => state.jobs.at(-1);

describe('the done rule', () => {
  test('a pass on the head is enough', () => expect(passed.after(done()).state.status).toBe('done'));
  test('a task with no pull request has nothing to verify', () =>
    expect(working.after(end('e'), new SetStatus('t', { status: 'done' })).state.status).toBe('done'));

  test.each([
    ['a job works', working, done(), 'job-open'],
    ['a job waits for a card', parked, done(), 'job-open'],
    ['a card is open', passed.after(new OpenCard('t', { approvalId: 'x' })), done(), 'card-open'],
    ['a push is landing', passed.after(begin), done(A, 1), 'landing-open'],
    ['nobody has verified', built, done(), 'no-verdict'],
    ['the verifier found issues', built.after(...verify('issues')), done(), 'not-passed'],
    ['a push came after the pass', passed.after(begin, land()), done(B, 1), 'stale-verdict'],
    ['a push came from outside', passed, done(B), 'stale-verdict'],
    ['a push landed after GitHub was read', passed.after(begin, land()), done(A, 0), 'head-unknown'],
    ['GitHub was not read', passed, new SetStatus('t', { status: 'done' }), 'head-unknown'],
  ])('refuses when %s', (_why, history, command, code) => history.when(command).thenRefused(code));

  test('a push while the verifier checks makes its pass stale on arrival', () => {
    const overtaken = built.after(add('v', A), start('v'), begin, land(), verdict('pass'), end('v'));
    expect(view(overtaken)).toMatchObject({ verdictIsStale: true, stage: 'pull-request-opened' });
    overtaken.when(done(B, 1)).thenRefused('stale-verdict');
    expect(overtaken.after(...verify('pass', B, 'v2'), green(B, 1), done(B, 1)).state.status).toBe('done');
  });

  test('a push that failed leaves the pass standing', () =>
    expect(passed.after(begin, land(false), done(A, 1)).state.status).toBe('done'));

  test.each([
    ['a push, before it lands', begin],
    ['another pull request', link(3)],
    ['a head moved from outside', new ObserveHead('t', { sha: B, landingsBegun: 0 })],
  ])('a done task is reopened by %s', (_what, command) =>
    expect(passed.after(done(), command).state.status).toBe('in_progress'),
  );

  test('a head read before a landing does not undo it', () =>
    passed
      .after(begin, land())
      .when(new ObserveHead('t', { sha: A, landingsBegun: 0 }))
      .thenNothing());
});

describe('jobs', () => {
  test('one at a time', () => working.when(add('other')).thenRefused('job-open'));
  test('a repeated dispatch adds none', () => built.when(add('e')).thenNothing());
  test('a verifier needs a pull request', () => opened.when(add('v', A)).thenRefused('no-pull-request'));

  test.each(['finished', 'blocked', 'failed'])('ending %s owes the coordinator one turn', (status) => {
    const ended = working.after(end('e', { status }));
    expect(ended.state).toMatchObject({ automaticSteps: 1, jobs: [{ status }] });
    ended.when(end('e', { status })).thenNothing();
  });

  test('parking wakes no coordinator', () =>
    expect(parked.state).toMatchObject({ automaticSteps: 0, jobs: [{ status: 'waiting' }] }));
  test('a turn that fails while its card waits still parks', () =>
    expect(lastJob(working.after(end('e', { status: 'failed', cards: ['push'] }))).status).toBe('waiting'));

  test.each([
    ['after', parked.after(hear('push'))],
    ['before', working.after(hear('push'), end('e', { status: 'parked', cards: ['push'] }))],
  ])('an outcome that comes %s the turn ends resumes the job once', (_when, history) => {
    expect(lastJob(history)).toMatchObject({ status: 'queued', notes: ['push landed'], waitsOn: [] });
    history.when(hear('push')).thenNothing();
    expect(lastJob(history.after(start('e', 1), end('e', { index: 1 }))).status).toBe('finished');
  });

  test('a job with two cards waits for both', () => {
    const one = working.after(end('e', { cards: ['x', 'y'] }), hear('x'), start('e', 1), end('e', { index: 1 }));
    expect(lastJob(one)).toMatchObject({ status: 'waiting', waitsOn: ['y'] });
  });

  test('a stopped job is not resumed, and owes no turn', () =>
    expect(
      parked.after(new StopJob('t', {}), new CloseCard('t', { ...hear('push').data, withdrawn: true })).state,
    ).toMatchObject({
      automaticSteps: 0,
      jobs: [{ status: 'stopped' }],
    }));

  test('a place granted to a stopped job starts nothing', () =>
    opened.after(add('e'), new StopJob('t', {})).when(start('e')).thenNothing());

  test('a verifier that ends with no verdict is blocked', () =>
    expect(
      built.after(add('v', A), start('v'), end('v', { status: 'failed', reason: 'It died.' })).state.verdict,
    ).toEqual({ jobId: 'v', sha: A, result: 'blocked', summary: 'It died.' }));

  test('an engineer cannot give a verdict', () => working.when(verdict('pass', 'e')).thenRefused('not-the-verifier'));
  test('a verifier gives one', () =>
    built.after(add('v', A), start('v'), verdict('issues')).when(verdict('pass')).thenRefused('already-reported'));

  test('when the automatic steps are used up it asks', () => {
    const rounds = Array.from({ length: MAX_AUTOMATIC_STEPS + 1 }, (_, n) => [
      add(`e${n}`),
      start(`e${n}`),
      end(`e${n}`),
    ]);
    expect(opened.after(...rounds.flat()).state).toMatchObject({
      status: 'needs_input',
      automaticSteps: MAX_AUTOMATIC_STEPS,
    });
  });

  test('an outcome that a dead turn collected still resumes the job', () => {
    const collected = new CloseCard('t', { ...hear('push').data, collected: true });
    expect(lastJob(parked.after(collected))).toMatchObject({ status: 'queued', notes: ['push landed'] });
    expect(lastJob(working.after(collected))).toMatchObject({ status: 'working', notes: [] });
  });

  test('a done task takes no job until it is reopened', () =>
    passed.after(done()).when(add('e2')).thenRefused('task-done'));
});

describe('somebody is always due to act', () => {
  const card = new OpenCard('t', { approvalId: 'push' });
  const close = (fields = {}) => new CloseCard('t', { approvalId: 'push', ...fields });
  const expectTurn = (turnId) => new AwaitStep('t', { turnId });
  const endTurn = (turnId, status = 'finished', reason?) => new EndStep('t', { turnId, outcome: { status, reason } });
  const stepsAfter = (history, ...commands) =>
    history.after(...commands).state.automaticSteps - history.state.automaticSteps;

  test("a bot's push wakes the coordinator once", () =>
    expect(stepsAfter(passed.after(done()), card, begin, land(), close(), close())).toBe(1));
  test('so does a declined card that stood in the way of done', () =>
    expect(stepsAfter(passed, card, close())).toBe(1));
  test("and a bot's card that is withdrawn", () =>
    expect(stepsAfter(passed, card, close({ withdrawn: true }))).toBe(1));
  test("a coordinator's own card wakes nobody, and one that a stop withdraws makes the task ask", () => {
    expect(stepsAfter(passed, card, close({ coordinator: 'goes-on' }))).toBe(0);
    expect(opened.after(card, close({ coordinator: 'stopped' })).state.status).toBe('needs_input');
    expect(working.after(card, close({ coordinator: 'stopped' })).state.status).toBe('in_progress');
  });
  test('a job whose turn is stopped from outside makes the task ask', () =>
    expect(working.after(end('e', { status: 'stopped' })).state.status).toBe('needs_input'));
  test('nor does one declined on a done task', () => expect(stepsAfter(passed.after(done()), card, close())).toBe(0));

  test('a coordinator that fails makes the task ask, with the reason', () =>
    expect(opened.after(expectTurn('c'), endTurn('c', 'failed', 'No credit.')).state).toMatchObject({
      status: 'needs_input',
      question: expect.stringContaining('No credit.'),
    }));
  test('so does one that only talks', () =>
    expect(opened.after(expectTurn('c'), endTurn('c')).state.status).toBe('needs_input'));
  test('not one that sent a job', () =>
    expect(opened.after(expectTurn('c'), add('e'), endTurn('c')).state.status).toBe('in_progress'));
  test('nor one whose job has already ended and is owed its own turn', () =>
    expect(opened.after(expectTurn('c'), add('e'), start('e'), end('e'), endTurn('c')).state.status).toBe(
      'in_progress',
    ));
});

describe('status', () => {
  test('abandoning stops the job', () => expect(lastJob(working.after(abandon)).status).toBe('stopped'));
  test.each([add('e'), begin, done()])('abandoned is final: $type', (command) =>
    opened.after(abandon).when(command).thenRefused('task-closed'),
  );
  test('needs_input takes a question', () =>
    opened.when(new SetStatus('t', { status: 'needs_input' })).thenRefused('question-mismatch'));
  test('the stages of a whole job', () =>
    expect([opened, working, built, passed, passed.after(done())].map((history) => view(history).stage)).toEqual([
      'accepted',
      'working',
      'pull-request-opened',
      'verified',
      'done',
    ]));
});
