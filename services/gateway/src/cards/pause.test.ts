import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { ALL_REPOS, AnswerApproval, FindApproval, FindRunningTurn, laneOf, OpenPullRequest } from '#contracts';
import { PauseWriting, ResumeWriting, UpdateTask } from '#contracts';
import { Context, Texts } from '#eventing';
import { startGitGateway } from '../../../../test/support/git-gateway.js';
import { until } from '../../../../test/support/until.js';
import { Mirrors } from '../git/mirrors.js';
import { createPullRequest } from '../pull-requests/index.js';

let world;
beforeAll(async () => (world = await startGitGateway()));
afterEach(() => void jest.restoreAllMocks());
afterAll(() => world?.stop());

const turnSwitch = (Order) => world.send(new Order(ALL_REPOS, { by: 'ada', at: new Date().toISOString() }));
const deferred = ({ id }) =>
  until('the card to wait', async () => (await world.send(new FindApproval({ id }))).deferred);
const pushesTo = async (branch) =>
  (await world.github.control('/log')).pushes.filter(({ ref }) => ref === `refs/heads/${branch}`);

/** An admin pauses while the gateway is in the middle of its next call of this method. */
function pauseDuring(owner, method) {
  const original = owner[method].bind(owner);
  jest.spyOn(owner, method).mockImplementationOnce(async (...args) => {
    await turnSwitch(PauseWriting);
    return original(...args);
  });
}

async function startPush() {
  const job = await world.startJob();
  const clone = await world.clone(job.turn);
  const sha = await clone.commit();
  const pushing = clone.tryGit('push', 'origin', `HEAD:refs/heads/${job.task.branch}`);
  return { ...job, sha, pushing, card: await world.pendingCard(job.turn) };
}

test('a push approved during a pause holds no turn, outlasts a restart, and lands once on resume', async () => {
  await turnSwitch(PauseWriting);
  const { task, turn, sha, pushing, card, reload } = await startPush();
  await world.answer(card);
  await deferred(card);
  expect((await pushing).ok).toBe(false);
  expect(await world.send(new FindRunningTurn({ laneId: laneOf(turn) }))).toBeUndefined();
  expect((await reload()).openLandings).toEqual([]);

  await world.restart({}, async () => {
    await turnSwitch(ResumeWriting);
    await turnSwitch(PauseWriting);
  });
  await deferred(card);
  expect(await pushesTo(task.branch)).toEqual([]);

  await turnSwitch(ResumeWriting);
  expect(await world.closed(card)).toMatchObject({ closed: 'turn', deferred: false, result: { succeeded: true } });
  expect(await pushesTo(task.branch)).toMatchObject([{ after: sha }]);
});

test('a pause that comes while a push is being made ready still stops it', async () => {
  const { task, sha, pushing, card, reload } = await startPush();
  pauseDuring(world.get(Mirrors), 'refresh');
  await world.answer(card);
  await Promise.all([deferred(card), pushing]);
  expect(await pushesTo(task.branch)).toEqual([]);

  await turnSwitch(ResumeWriting);
  await world.closed(card);
  expect(await pushesTo(task.branch)).toMatchObject([{ after: sha }]);
  expect((await reload()).openLandings).toEqual([]);
});

test('a push that a pause caught does not land on a task abandoned meanwhile', async () => {
  const { task, pushing, card } = await startPush();
  pauseDuring(world.get(Mirrors), 'refresh');
  await world.answer(card);
  await Promise.all([deferred(card), pushing]);
  await world.send(new UpdateTask({ taskId: task.id, status: 'abandoned' }));

  expect((await world.closed(card)).status).toBe('withdrawn');
  await turnSwitch(ResumeWriting);
  expect(await pushesTo(task.branch)).toEqual([]);
});

test('an approval that waits out a pause can be taken back, and leaves no landing open', async () => {
  const { task, pushing, card, reload } = await startPush();
  pauseDuring(world.get(Mirrors), 'refresh');
  await world.answer(card);
  await Promise.all([deferred(card), pushing]);
  expect((await reload()).openLandings).toEqual([card.id]);

  await world.send(new AnswerApproval(card.id, { verdict: 'denied', by: card.turn.requester }));
  await turnSwitch(ResumeWriting);
  expect(await world.closed(card)).toMatchObject({ status: 'denied', outcome: expect.stringContaining('declined') });
  await until('the task to hear', async () => !(await reload()).openCards.length);
  expect((await reload()).openLandings).toEqual([]);
  expect(await pushesTo(task.branch)).toEqual([]);
});

test('a pause also holds when it comes just before a pull request is opened', async () => {
  const { task, turn } = await world.startJob();
  await world.commitOnGitHub(task.branch);
  const asking = createPullRequest.run({ title: 'Footer', body: '' }, { ...world.get(Context), turn, callId: 'call' });
  const card = await world.pendingCard(turn);
  pauseDuring(world.get(Texts), 'find');
  await world.answer(card);
  await Promise.all([deferred(card), asking]);
  expect((await world.onGitHub()).pulls).toEqual([]);

  await turnSwitch(ResumeWriting);
  await world.closed(card);
  expect((await world.onGitHub()).pulls).toMatchObject([{ head: task.branch }]);
});

test('what an earlier attempt already did is not held by a pause, where it could be taken back', async () => {
  const { task, turn } = await world.startJob();
  await world.commitOnGitHub(task.branch);
  const asking = createPullRequest.run({ title: 'Footer', body: '' }, { ...world.get(Context), turn, callId: 'call' });
  const card = await world.pendingCard(turn);
  const { repo, head, base, title } = card.action;
  await world.send(new OpenPullRequest({ repo, head, base, title, body: '' }));
  await turnSwitch(PauseWriting);
  await world.answer(card);
  await asking;
  expect((await world.closed(card)).result.succeeded).toBe(true);
  await turnSwitch(ResumeWriting);
});
