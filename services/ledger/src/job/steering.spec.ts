import { describe, expect, test } from '@jest/globals';
import { AddJob, AddJobSteer, CloseCard, EndRun, idFrom, LinkPullRequest, MAX_RECOVERIES } from '#contracts';
import { OpenTask, SetStatus, StartRun, TakeJobSteer } from '#contracts';
import { scenario } from '#eventing';
import { shaOf } from '../../../../test/support/examples.js';
import { task } from '../task/task.js';
import { RECOVERED } from './recovery-rules.js';
import { MAX_STEERS } from './steer-rules.js';

const runOf = (index, jobId = 'e') => idFrom('run', jobId, index);
const add = (jobId, sha?) =>
  new AddJob('t', { jobId, kind: sha ? 'verifier' : 'engineer', requester: 'ada', commands: {}, places: 2, sha });
const start = (index, jobId = 'e') => new StartRun('t', { runId: runOf(index, jobId) });
const end = (index, outcome = {}, uncollectedCards = [], jobId = 'e') =>
  new EndRun('t', { jobId, runId: runOf(index, jobId), outcome: { status: 'finished', ...outcome }, uncollectedCards });
const steer = (id = 'blue') =>
  new AddJobSteer('t', { id, by: 'ben', words: `shop.${id}`, thread: { channel: 'shop', ts: '1.0' }, ts: '2.0' });
const take = new TakeJobSteer('t', { jobId: 'e', id: 'blue' });
const hear = new CloseCard('t', { approvalId: 'push', resume: { jobId: 'e', note: 'It landed.' } });
const LOST = { status: 'failed', reason: 'It died.', lost: true };

const opened = scenario(task)
  .given()
  .after(
    new OpenTask('t', {
      ...{ projectId: 'shop', number: 1, title: 'Footer', requester: 'ada', conversationId: 'c' },
      ...{ repo: 'acme/shop', branch: 'adjutant/task-1', detail: 'shop.detail' },
    }),
  );
const working = opened.after(add('e'), start(0));
const parked = working.after(end(0, { status: 'parked' }, ['push']));
const link = new LinkPullRequest('t', { number: 2, url: 'https://github.com/acme/shop/pull/2', sha: shaOf('a') });
const verifying = working.after(link, end(0), add('v', shaOf('a')), start(0, 'v'));
const jobOf = ({ state }) => state.jobs.at(-1);

describe('a reply for the engineer', () => {
  test.each([
    ['there is no job', opened],
    ['it has yet to get a place', opened.after(add('e'))],
    ['it waits for a card', parked],
    ['it has just ended', working.after(end(0))],
    ['a verifier works', verifying],
    ['the task asks a question', working.after(new SetStatus('t', { status: 'needs_input', question: 'Which?' }))],
  ])('is refused when %s', (_, given) => given.when(steer()).thenRefused('no-engineer'));

  test('that it has read lets it end, and stays with the task', () => {
    const ended = working.after(steer(), take, end(0));
    expect(jobOf(ended)).toMatchObject({ status: 'finished', steers: [] });
    expect(ended.state.details).toEqual(['shop.detail', 'shop.blue']);
  });

  test('that comes as its turn ends gives it one more, and wakes no coordinator', () => {
    const again = working.after(steer(), end(0), steer('bold'), start(1));
    expect(jobOf(again)).toMatchObject({ status: 'working', told: ['shop.blue', 'shop.bold'], steers: [] });
    expect(again.state.automaticSteps).toBe(0);
    expect(jobOf(again.after(end(1))).status).toBe('finished');
  });

  test("that comes as it parks is told with the card's outcome", () => {
    const waiting = working.after(steer(), end(0, { status: 'parked' }, ['push']));
    expect(jobOf(waiting).status).toBe('waiting');
    expect(jobOf(waiting.after(hear, start(1))).told).toEqual(['It landed.', 'shop.blue']);
  });

  test('is left unread by one that fails', () =>
    expect(jobOf(working.after(steer(), end(0, { status: 'failed' })))).toMatchObject({
      status: 'failed',
      steers: [{ id: 'blue' }],
    }));

  test('is refused behind too many', () =>
    working
      .after(...Array.from({ length: MAX_STEERS }, (_, index) => steer(`s${index}`)))
      .when(steer())
      .thenRefused('too-many-waiting'));
});

describe('an engineer whose computer died', () => {
  test('goes on, told again what its last turn was', () => {
    const again = parked.after(hear, start(1), end(1, LOST), start(2), end(2, LOST), start(3));
    expect(jobOf(again)).toMatchObject({ status: 'working', told: [RECOVERED, 'It landed.'] });
    expect(again.state.automaticSteps).toBe(0);
  });

  test('sets up again if it had not got through that', () =>
    expect(jobOf(working.after(end(0, { ...LOST, unstarted: true }), start(1)))).toMatchObject({
      falseStarts: 1,
      told: [],
    }));

  test('waits for a card that it had asked for', () => {
    const waiting = working.after(end(0, LOST, ['push']));
    expect(jobOf(waiting).status).toBe('waiting');
    expect(jobOf(waiting.after(hear, start(1))).told).toEqual([RECOVERED, 'It landed.']);
  });

  test('fails in the end, and says why', () => {
    const deaths = Array.from({ length: MAX_RECOVERIES }, (_, index) => [end(index, LOST), start(index + 1)]);
    const failed = working.after(...deaths.flat(), end(MAX_RECOVERIES, LOST));
    expect(jobOf(failed)).toMatchObject({ status: 'failed', reason: expect.stringMatching(/^It died.*restarted 2/) });
    expect(failed.state.automaticSteps).toBe(1);
  });

  test('is not a verifier, which is blocked', () =>
    expect(verifying.after(end(0, LOST, [], 'v')).state.verdict.result).toBe('blocked'));
});
