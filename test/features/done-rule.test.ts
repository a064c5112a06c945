import { createHmac, randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import {
  DispatchJob,
  endTurn,
  jobTurn,
  LinkPullRequest,
  OpenPullRequest,
  ReceiveWebhook,
  ReportVerdict,
  UpdateTask,
  VERDICT_CHECK,
  WatchPullRequest,
} from '#contracts';
import { dismissalsOfTask } from '../../services/computers/src/computer/dismissals.js';
import { startGitGateway } from '../support/git-gateway.js';
import { until } from '../support/until.js';

const repo = 'acme/shop';
const settings = { ADJUTANT_HOLD_SECONDS: '0' };
const PUSHES = { method: 'POST', path: '/git-receive-pack' };

let world;
beforeAll(async () => {
  world = await startGitGateway({ ADJUTANT_CHECKS_SECONDS: '1' });
  await world.restart(settings);
  await world.github.control('/ci', { repo, mode: 'none' });
});
afterEach(async () => {
  await world.github.control('/faults/clear', {});
  await world.github.control('/access', { repo });
});
afterAll(() => world?.stop());

const fail = (fault) => world.github.control('/faults', { fault: 500, count: 1000, ...fault });
const faultWasMet = () => until('a fault', async () => (await world.github.control('/log')).faults[0].count < 1000);

async function aTask() {
  const { task, turn, reload } = await world.startJob();
  const { id: taskId, branch } = task;
  const when = (what, holds) => until(what, () => reload().then((now) => holds(now) && now));
  const dispatch = (kind) => world.send(new DispatchJob({ taskId, jobId: randomUUID(), kind, requester: 'ada' }));
  const quiet = () =>
    when('its cards to close', ({ openCards, closedCards }) => closedCards.length && !openCards.length);

  return {
    ...{ branch, turn, reload, when, dispatch, quiet },
    look: () => world.send(new WatchPullRequest({ taskId })).then(reload),
    done: () => world.send(new UpdateTask({ taskId, status: 'done' })),
    async openPullRequest() {
      await world.commitOnGitHub(branch);
      const draft = { repo, head: branch, base: 'main', title: 'Footer', body: '' };
      const { number, url, sha } = await world.send(new OpenPullRequest(draft));
      await world.send(new LinkPullRequest(taskId, { number, url, sha }));
    },
    async verify(meanwhile = async () => {}) {
      await dispatch('verifier');
      const working = await when('the verifier to start', ({ jobs }) => jobs.at(-1).status === 'working');
      const job = working.jobs.at(-1);
      await meanwhile();
      await world.send(new ReportVerdict(taskId, { jobId: job.jobId, result: 'pass', summary: 'It works.' }));
      await world.send(endTurn(jobTurn(working, job, job.runIds[0]), { status: 'finished' }));
      await when('the verifier to end', ({ jobs }) => jobs.at(-1).status === 'finished');
      // GitHub works out in the background whether it merges, and this route waits for that.
      await world.github.control(`/repos/${repo}/pulls/${working.pullRequest.number}`);
    },
    /** A bot's push to the task's branch, which waits on the card that this gives. */
    async push() {
      const clone = await world.clone(undefined, '--branch', branch);
      await clone.commit();
      await clone.tryGit('push', 'origin', 'HEAD');
      await when('its card', ({ openCards }) => openCards.length);
      return world.pendingCard(clone.turn);
    },
  };
}

async function aVerifiedTask() {
  const task = await aTask();
  await task.openPullRequest();
  await task.verify();
  return task;
}

async function expectStaleUntilVerified({ reload, done, verify }) {
  expect(await reload()).toMatchObject({ verdictIsStale: true, stage: 'pull-request-opened' });
  await expect(done()).rejects.toThrow('Verify it again');
  await verify();
  expect((await done()).status).toBe('done');
}

test('a push from elsewhere while the verifier checks shows as stale, before anyone asks for done', async () => {
  const task = await aTask();
  await task.openPullRequest();
  await task.verify(() => world.commitOnGitHub(task.branch));
  await task.when('the verdict to be stale', ({ verdictIsStale }) => verdictIsStale);
  await expectStaleUntilVerified(task);
});

test("GitHub's word of a push reopens a done task, and wakes its coordinator", async () => {
  const task = await aVerifiedTask();
  const { automaticSteps } = await task.done();
  await world.commitOnGitHub(task.branch);
  const body = JSON.stringify({
    ref: `refs/heads/${task.branch}`,
    repository: { full_name: repo, default_branch: 'main' },
  });
  const hmac = createHmac('sha256', world.github.environment.ADJUTANT_GITHUB_WEBHOOK_SECRET).update(body);
  await world.send(new ReceiveWebhook({ event: 'push', body, signature: `sha256=${hmac.digest('hex')}` }));
  expect(await task.when('it to reopen', ({ status }) => status === 'in_progress')).toMatchObject({
    verdictIsStale: true,
    automaticSteps: automaticSteps + 1,
  });
});

test("a bot's push whose answer is lost reopens a done task", async () => {
  const task = await aVerifiedTask();
  await task.done();
  const card = await task.push();
  await fail({ ...PUSHES, fault: 'drop', count: 1 });
  await world.answer(card);
  await task.quiet();
  await expectStaleUntilVerified(task);
});

test('a push in flight bars done and a verifier, through a restart, and leaves the pass stale though it never lands', async () => {
  const task = await aVerifiedTask();
  const card = await task.push();
  await fail(PUSHES);
  await world.answer(card);
  await faultWasMet();
  const expectBarred = async () => {
    expect((await task.reload()).verdictIsStale).toBe(true);
    await expect(task.done()).rejects.toThrow('is landing');
    await expect(task.dispatch('verifier')).rejects.toThrow('is landing');
  };
  await expectBarred();
  await world.restart(settings, async () => {
    await expectBarred();
    await world.github.control('/access', { repo, hiddenFrom: ['ada'] });
  });
  expect((await world.closed(card)).result.succeeded).toBe(false);
  await task.quiet();
  await world.github.control('/access', { repo });
  await expectStaleUntilVerified(task);
});

test('done is refused while GitHub cannot be read', async () => {
  const task = await aVerifiedTask();
  await fail({ path: `/pulls/${(await task.reload()).pullRequest.number}` });
  await expect(task.done()).rejects.toThrow(/cannot be read.*GitHub is not available/);
  await world.github.control('/faults/clear', {});
  expect((await task.done()).status).toBe('done');
});

test('a task that was done with a report needs a pass once it has a pull request', async () => {
  const task = await aTask();
  await task.done();
  await task.openPullRequest();
  expect((await task.reload()).status).toBe('in_progress');
  await expect(task.done()).rejects.toThrow('no verifier');
});

test("when all of an engineer's pushes fail, its task says so and keeps the disk until one lands", async () => {
  const task = await aTask();
  const clone = await world.clone(task.turn);
  const sha = await clone.commit();
  const push = () => clone.tryGit('push', 'origin', `HEAD:${task.branch}`);
  const removals = async () => dismissalsOfTask({ ...(await task.done()), jobs: [{ kind: 'engineer', jobId: 'e' }] });

  await fail({ path: '/info/refs' });
  await push();
  expect((await task.reload()).unpushed.reason).toContain('failed to answer');
  await world.github.control('/faults/clear', {});

  await push();
  const card = await world.pendingCard(task.turn);
  await world.github.control('/access', { repo, hiddenFrom: ['ada'] });
  await world.answer(card);
  expect((await task.quiet()).unpushed.reason).toContain('ada has no access');
  expect(await removals()).toEqual([]);

  await world.github.control('/access', { repo });
  const next = await world.folderFor(await world.startTurn({ agent: task.turn.agent }));
  await next.tryGit('-C', clone.dir, 'push', 'origin', `HEAD:${task.branch}`);
  await world.answer(await world.pendingCard(next.turn));
  await task.when('the push to land', ({ closedCards }) => closedCards.length === 2);
  expect((await world.onGitHub()).branches[task.branch]).toBe(sha);
  expect(await removals()).toHaveLength(1);
});

const act = (path, body) => world.github.control(path, { repo, user: 'ada', ...body });

test('a commit status that stays pending ends in a question, and one that fails sends the task back once', async () => {
  const task = await aVerifiedTask();
  await act('/statuses', { ref: task.branch, state: 'pending' });
  expect(await task.done()).toMatchObject({ awaiting: { then: 'done' } });
  // No webhook reaches this GitHub's app, so it is the poll that notices.
  await task.when('a question', ({ question }) => question?.includes('still not finished'));

  await act('/statuses', { ref: task.branch, state: 'error', description: 'Out of disk' });
  await task.look();
  expect(await task.look()).toMatchObject({ status: 'in_progress', feedback: [{ cause: 'check' }] });
  await expect(task.done()).rejects.toThrow('a check has failed');
});

test('checks that cannot be read for now are not taken for none', async () => {
  const task = await aVerifiedTask();
  await fail({ path: '/status' });
  await expect(task.done()).rejects.toThrow('cannot be read');
});

test('a verdict whose check run is never answered is still there once', async () => {
  await fail({ method: 'POST', path: '/check-runs', fault: 'drop', count: 1 });
  const task = await aVerifiedTask();
  const { pullRequest, verdictCheck } = await task.when('its check run', (now) => now.verdictCheck);
  const { checks } = await world.github.control(`/repos/${repo}/pulls/${pullRequest.number}`);
  expect(verdictCheck.refused).toBeUndefined();
  expect(checks).toMatchObject([{ name: VERDICT_CHECK, conclusion: 'success' }]);
  expect((await task.look()).readiness.checks).toBe('none');
});

test.each([
  ['abandoned', ['/issues/close']],
  ['merged', ['/pulls/ready', '/pulls/merge']],
])('a task that is %s on GitHub has its job stopped and its cards withdrawn', async (status, steps) => {
  const task = await aTask();
  await task.openPullRequest();
  await task.dispatch('verifier');
  const card = await task.push();
  for (const step of steps) await act(step, { number: (await task.reload()).pullRequest.number });
  expect(await task.look()).toMatchObject({ status, jobs: [{ status: 'stopped' }] });
  expect((await world.closed(card)).status).toBe('withdrawn');
});

// Last, since the permissions stay as they are left.
test('an app without the permissions for checks says so, and goes by the verdict', async () => {
  await world.github.control('/permissions', { contents: 'write', pull_requests: 'write', issues: 'write' });
  await world.github.control('/tokens/expire', {});
  const task = await aVerifiedTask();
  const { verdictCheck } = await task.when('its check run', (now) => now.verdictCheck);
  expect(verdictCheck.refused).toContain('lacks write access to Checks');
  expect(await task.done()).toMatchObject({ status: 'done', readiness: { partial: true } });
});
