import { describe, expect, test } from '@jest/globals';
import { AddJob, AwaitStep, BeginLanding, EndPullRequest, EndRun, EndStep, idFrom, LinkPullRequest } from '#contracts';
import { ObserveHead, ObserveReadiness, OpenTask, OverrideDone, ReportVerdict, SendBack } from '#contracts';
import { SetStatus, StartRun } from '#contracts';
import { scenario } from '#eventing';
import { shaOf } from '../../../../test/support/examples.js';
import { jobPrompt } from '../job/job-prompt.js';
import { stepPrompt } from '../job/step-prompt.js';
import { viewOf } from '../task/standing.js';
import { task } from '../task/task.js';
import { MAX_ROUNDS, pendingFeedback, ROUNDS_SPENT } from './feedback.js';
import { readinessFrom } from './readiness-from.js';
import { watchPullRequest } from './watch.js';

const [A, B] = [shaOf('a'), shaOf('b')];
const minute = (n) => new Date(Date.UTC(2026, 0, 1, 0, n)).toISOString();

/** Each step is given the state that it meets. */
const play = (history, ...steps) =>
  steps
    .flat()
    .reduce((now, step) => now.after(...[typeof step === 'function' ? step(now.state) : step].flat()), history);

const add = (jobId, sha?) =>
  new AddJob('t', { jobId, kind: sha ? 'verifier' : 'engineer', requester: 'ada', places: 2, sha });
const start = (jobId) => new StartRun('t', { runId: idFrom('run', jobId, 0) });
const finished = { status: 'finished' };
const end = (jobId) =>
  new EndRun('t', { jobId, runId: idFrom('run', jobId, 0), outcome: finished, uncollectedCards: [] });
const endSteps = ({ openSteps }) => openSteps.map((turnId) => new EndStep('t', { turnId, outcome: finished }));
const work = (jobId) => [add(jobId), endSteps, start(jobId), end(jobId)];
const pass = new ReportVerdict('t', { jobId: 'v', result: 'pass', summary: 'Checked.' });
const done = new SetStatus('t', { status: 'done', seen: { sha: A, landingsBegun: 0, at: minute(1) } });
const review = (key = 'review-1') => new SendBack('t', { key, cause: 'review', note: `shop.${key}` });
const ends = (state, number = 2) => new EndPullRequest('t', { number, state, sha: A });
const moved = new ObserveHead('t', { sha: B, landingsBegun: 0, unattended: true });

const see =
  (checks, { merge = 'clean', at = minute(2) } = {}) =>
  ({ readings = 0, landingsBegun }) =>
    new ObserveReadiness('t', {
      readiness: { sha: A, checks, merge, names: [], base: 'main', firstSeenAt: minute(0) },
      reasons: [checks === 'failed' && 'check', merge === 'conflict' && 'conflict']
        .filter(Boolean)
        .map((cause) => ({ key: cause, cause, note: `shop.${cause}` })),
      ...{ before: { number: 2, landingsBegun, readings }, at, patienceSeconds: 3600 },
    });
const conflict = see('passed', { merge: 'conflict' });
const late = see('running', { at: minute(61) });

const filing = { projectId: 'shop', number: 1, title: 'Footer', requester: 'ada', conversationId: 'c' };
const verifying = play(
  scenario(task).given(),
  new OpenTask('t', { ...filing, repo: 'acme/shop', branch: 'adjutant/task-1', detail: 'shop.detail' }),
  new LinkPullRequest('t', { number: 2, url: 'https://github.com/acme/shop/pull/2', sha: A }),
  [add('v', A), endSteps, start('v')],
);
/** The coordinator has its turn. */
const passed = play(verifying, pass, end('v'));
const isDone = play(passed, see('passed'), done, endSteps);
const waiting = play(passed, see('running'), done, endSteps);

const expectOneStep = ({ state }) => {
  expect(state).toMatchObject({ status: 'in_progress', openSteps: [expect.any(String)] });
  expect(state.awaiting).toBeUndefined();
};

describe('ready means ready', () => {
  test.each([
    ['checks-failed', see('failed')],
    ['conflict', conflict],
    ['feedback-open', [see('passed'), review()]],
    ['head-unknown', []],
  ])('a pass is not enough: %s', (code, news) => play(passed, news).when(done).thenRefused(code));

  test('a pass beside a failed check is not shown as verified', () =>
    expect(viewOf('t', play(passed, see('failed')).state).stage).toBe('pull-request-opened'));

  test.each([
    ['running checks', see('running')],
    ['a first check', see('expected')],
    ["GitHub's word on a conflict", see('passed', { merge: 'unknown' })],
  ])('done waits for %s, asks nobody, and follows with no turn', (_what, news) => {
    const waits = play(passed, news, done, endSteps, news);
    expect(waits.state).toMatchObject({ status: 'in_progress', openSteps: [], awaiting: { then: 'done' } });
    expect(play(waits, see('none')).state).toMatchObject({ status: 'done', openSteps: [] });
  });

  test('green checks finish no task that nobody called done', () =>
    expect(play(passed, see('passed')).state.status).toBe('in_progress'));

  test('a coordinator that only waits for checks gets its turn when they end', () => {
    const waits = play(passed, see('running'), endSteps);
    expect(waits.state).toMatchObject({ status: 'in_progress', openSteps: [] });
    expectOneStep(play(waits, see('passed')));
  });

  test('checks that never finish end in one question, and still count if they do', () => {
    const asked = play(waiting, late);
    expect(asked.state).toMatchObject({ status: 'needs_input', question: expect.stringContaining('not finished') });
    asked.when(late(asked.state)).thenNothing();
    expect(play(asked, see('passed')).state.status).toBe('done');
    expectOneStep(play(asked, see('failed')));
    expectOneStep(play(asked, moved));
    expect(play(asked, new BeginLanding('t', { approvalId: 'p' })).state.status).toBe('in_progress');
  });

  test('a wait for a pull request that can no longer be read ends in one question too', async () => {
    let now = waiting;
    const watch = (checksSeconds) =>
      watchPullRequest('t', {
        get: () => ({ checksSeconds }),
        send: () => Promise.reject(new Error('The app is gone')),
        store: { load: async () => now.state, run: async (_task, command) => (now = now.after(command)) },
      });
    await expect(watch(1e12)).rejects.toThrow('The app is gone');
    expect(now.state.status).toBe('in_progress');
    await expect(watch(-1e12)).rejects.toThrow('The app is gone');
    expect(now.state).toMatchObject({ status: 'needs_input', question: expect.stringContaining('cannot be read') });
    expect(play(now, see('passed')).state.status).toBe('done');
  });

  test('a push during the wait ends it', () => {
    expectOneStep(play(waiting, moved));
    expect(play(waiting, new BeginLanding('t', { approvalId: 'p' }), see('passed')).state.status).toBe('in_progress');
  });

  test('a reading that another has overtaken is dropped', () =>
    play(waiting, see('failed')).when(see('passed')(waiting.state)).thenNothing());
});

describe.each([
  ['a failed check', see('failed')],
  ['a conflict', conflict],
  ['a review', review()],
])('%s', (what, news) => {
  test('reopens a done task once', () => {
    const back = play(isDone, news, news);
    expectOneStep(back);
    expect(back.state.feedback).toHaveLength(1);
    expect(stepPrompt(viewOf('t', back.state), undefined, undefined)).toContain(`It is back for ${what}`);
  });

  test('ends a wait', () => expectOneStep(play(waiting, news)));

  test('waits for the job at work', () => {
    expect(play(verifying, news).state.openSteps).toEqual([]);
    expectOneStep(play(verifying, news, pass, end('v')));
  });

  test("that comes during the coordinator's turn gets another, and then a person", () => {
    expectOneStep(play(passed, news, endSteps));
    expect(play(passed, news, endSteps, endSteps).state.status).toBe('needs_input');
  });

  test('leaves a question standing', () => {
    const asks = new SetStatus('t', { status: 'needs_input', question: 'Which?' });
    expect(play(passed, asks, endSteps, news).state).toMatchObject({ question: 'Which?', openSteps: [] });
  });

  test('goes to the next engineer alone', async () => {
    const { state } = play(isDone, news, work('e1'), work('e2'));
    const [verifier, first, second] = await Promise.all(
      state.jobs.map((job) => jobPrompt(viewOf('t', state), job, { read: async (ref) => ref })),
    );
    expect([verifier, first, second].map((text) => text.includes(state.feedback[0].note))).toEqual([
      false,
      true,
      false,
    ]);
  });

  test("that a member overrode does not undo the member's word", () => {
    const overridden = play(passed, news, new OverrideDone('t', { by: 'ada', at: minute(3) }), news);
    expect(overridden.state.status).toBe('done');
    expect(pendingFeedback(overridden.state)).toEqual([]);
  });
});

describe('rounds', () => {
  test.each([
    ['the head has moved', moved],
    ['a new run has passed', see('passed')],
  ])('a failure is not handed on once %s', (_when, news) =>
    expect(pendingFeedback(play(verifying, see('failed'), news).state)).toEqual([]),
  );

  test('a check that fails again on the same head undoes done, but is no second round', () => {
    const again = play(isDone, see('failed'), work('e'), see('passed'), done, endSteps, see('failed'));
    expectOneStep(again);
    expect(pendingFeedback(again.state)).toEqual([]);
  });

  const rounds = Array.from({ length: MAX_ROUNDS }, (_, n) => [review(`r${n}`), ...work(`e${n}`)]).flat();
  const spent = play(isDone, rounds);

  test('each has automatic steps of its own', () => expectOneStep(spent));

  test('past the limit a person is asked, whose answer allows as many again', () => {
    play(spent, review()).when(add('more')).thenRefused('rounds-spent');
    const asked = play(spent, review(), endSteps);
    expect(asked.state).toMatchObject({ status: 'needs_input', question: ROUNDS_SPENT });
    expect(play(asked, new AwaitStep('t', { turnId: 'answer' }), add('more')).state.rounds).toBe(1);
  });

  test('the coordinator cannot lift the limit by answering its own question', () => {
    const asking = play(spent, review(), new SetStatus('t', { status: 'needs_input', question: 'Go on?' }));
    asking.when(add('more')).thenRefused('rounds-spent');
    asking
      .after(new SetStatus('t', { status: 'in_progress' }))
      .when(add('more'))
      .thenRefused('rounds-spent');
    expect(play(asking, endSteps, new AwaitStep('t', { turnId: 'answer' }), add('more')).state.rounds).toBe(1);
  });
});

describe('the end of a pull request', () => {
  test.each([
    ['merged', 'merged'],
    ['closed', 'abandoned'],
  ])('%s makes the task %s, for good', (state, status) => {
    const ended = play(verifying, ends(state));
    expect(ended.state).toMatchObject({ status, jobs: [{ status: 'stopped' }], openSteps: [] });
    expect(play(isDone, ends(state)).state.status).toBe(status);
    ended.when(ends('closed')).thenNothing();
    ended.when(see('failed')(ended.state)).thenNothing();
    ended.when(review()).thenRefused('task-closed');
  });

  test('an earlier pull request ends nothing', () => isDone.when(ends('closed', 1)).thenNothing());
});

describe('reading GitHub', () => {
  const pull = { sha: A, base: 'main', mergeable: true };
  const read = (fields, last?) => readinessFrom({ sha: A, checks: [], pull, at: minute(0), ...fields }, last, 60);

  test('no checks count as green only after a wait, which each head has anew', () => {
    const first = read({});
    expect(first.checks).toBe('expected');
    expect(read({ at: minute(1) }, first).checks).toBe('none');
    expect(read({ at: minute(1), sha: B }, first).checks).toBe('expected');
  });

  test('one failure outweighs the rest', () => {
    const checks = ['passed', 'running', 'failed'].map((state) => ({ name: state, state }));
    expect(read({ checks })).toMatchObject({ checks: 'failed', names: ['failed'] });
    expect(read({ checks: checks.slice(0, 2) })).toMatchObject({ checks: 'running', names: ['running'] });
  });

  test('what a lagging pull request says of its old head is not believed', () =>
    expect(read({ sha: B, pull: { ...pull, mergeable: false } }).merge).toBe('unknown'));

  test('a conflict stands while GitHub thinks again', () =>
    expect(read({ pull: { ...pull, mergeable: undefined } }, { ...read({}), merge: 'conflict' }).merge).toBe(
      'conflict',
    ));
});
