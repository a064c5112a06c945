import { createHmac } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import {
  CreateProject,
  CreateWorkspace,
  GiveNudge,
  LARGE_WEBHOOKS,
  ReadDefaultHead,
  ReadGitHubIntake,
  ReceiveComment,
  RegisterPerson,
} from '#contracts';
import { Blobs, EventingAdmin, handlersFor, reactor, Texts } from '#eventing';
import { startLocalGitHub } from '../support/local-github.js';
import { PlaygroundClient } from '../support/playground.js';
import { startServers } from '../support/servers.js';
import { runServices } from '../support/services.js';
import { until } from '../support/until.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { LedgerModule } from '../../services/ledger/src/index.js';
import { WebModule } from '../../services/web/src/index.js';
import { GitHubApi } from '../../services/github/src/api/github-api.js';
import { issue } from '../../services/github/src/issue/issue.js';
import { repoHandlers } from '../../services/github/src/repo/repos.js';
import { CatchUp } from '../../services/github/src/delivery/catch-up.js';
import { intakeProviders } from '../../services/github/src/delivery/intake.js';
import { nudge } from '../../services/github/src/delivery/nudge.js';
import { MentionPoll } from '../../services/github/src/delivery/poll.js';
import { receiveWebhook } from '../../services/github/src/delivery/webhook.js';

const repo = 'acme/shop';
/** By event id, since a reactor may see an event again after a restart. */
const [texts, nudges] = [new Map(), new Map()];

/** What is stored is only recorded here. Acting on it has tests of its own. */
@Module({
  providers: [
    ...[GitHubApi, receiveWebhook, ...intakeProviders, ...repoHandlers],
    ...[...handlersFor(issue, [ReceiveComment]), ...handlersFor(nudge, [GiveNudge])],
    reactor('record', {
      'issue.comment-received': ({ id, data }) => void texts.set(id, data),
      'nudge.given': async ({ id, data }, { send }) => {
        if (data.branch === 'limited') {
          await send(new ReadDefaultHead({ repo }));
        }
        nudges.set(id, data);
      },
    }),
  ],
})
class IntakeOnly {}

let servers, github, hub, services, port, pull;

async function start(pollSeconds: number) {
  await services?.close();
  const modules = { identity: IdentityModule, ledger: LedgerModule, web: WebModule, github: IntakeOnly };
  const env = { ...github.environment, ADJUTANT_PORT: String(port), ADJUTANT_GITHUB_POLL_SECONDS: String(pollSeconds) };
  // One failure more than this parks an event.
  services = await runServices(servers, modules, env, { patience: { retriesMs: [10], unparkEveryMs: 3_600_000 } });
}

const mode = (mode: string) => github.control('/webhook', { mode });
const poll = () => services.get(MentionPoll).poll(repo);
const wordsOf = async ({ text }) => JSON.parse(await services.get(Texts).read(text));
const nudged = (fields: object) =>
  until(`a nudge for ${JSON.stringify(fields)}`, () =>
    [...nudges.values()].find((seen) => Object.entries(fields).every(([name, value]) => seen[name] === value)),
  );
const allDelivered = () =>
  until('the deliveries', async () => {
    const { deliveries } = await github.control('/log');
    return deliveries.every(({ attempts }) => attempts.length) && deliveries;
  });

/** All that is stored for an issue. A last comment goes the same way, so nothing earlier is still to come. */
async function storedOn(number: number, fetchIt = async () => {}) {
  const { id } = await hub.comment('ada', number, '@adjutant that is all');
  await allDelivered();
  await fetchIt();
  await until('the last comment', () => [...texts.values()].some(({ commentId }) => commentId === id));
  return [...texts.values()].filter((text) => text.issue === number && text.commentId !== id);
}

async function deliver(event: string, body: string, secret = github.environment.ADJUTANT_GITHUB_WEBHOOK_SECRET) {
  const signature = `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`;
  const headers = { 'x-github-event': event, 'x-hub-signature-256': signature };
  return (await fetch(`http://127.0.0.1:${port}/github/webhooks`, { method: 'POST', body, headers })).status;
}
const pushTo = (branch: string, more = {}, name = repo) =>
  JSON.stringify({ ref: `refs/heads/${branch}`, repository: { full_name: name, default_branch: 'main' }, ...more });

let past;
beforeAll(async () => {
  [servers, port] = await Promise.all([startServers(), freePort()]);
  const webhookUrl = `http://127.0.0.1:${port}/github/webhooks`;
  github = await startLocalGitHub({ dir: join(servers.home, 'github'), webhookUrl });
  hub = new PlaygroundClient(github.origin).github;
  past = (await hub.openIssue('ada', 'Old', '@adjutant from before there was a project')).number;
  await allDelivered();
  const second = Math.floor(Date.now() / 1000);
  await until('the next second', () => Math.floor(Date.now() / 1000) > second);

  await start(3600);
  await until('the first look', () => services.send(new ReadGitHubIntake({})));
  await services.send(new RegisterPerson('U0ADA', { name: 'Ada' }));
  await services.send(new CreateWorkspace('acme', { name: 'acme', owner: 'U0ADA' }));
  await services.send(new CreateProject('shop', { workspaceId: 'acme', name: 'shop', repo, createdBy: 'U0ADA' }));
  await until('the note', async () => (await services.get(MentionPoll).noted()).includes(repo));
});

afterAll(async () => {
  await github?.stop();
  await services?.close();
  await servers?.stop();
});

describe('with a webhook', () => {
  test('every kind of text is stored once, however it comes again, and the rest become nudges', async () => {
    const { sha } = await hub.commit('ben', 'topic', 'new.txt', 'one\ntwo\n');
    pull = (await hub.openPull('ben', 'topic', { title: 'Topic', body: '@adjutant look' })).number;
    const comment = await hub.comment('ada', pull, '@adjutant and here');
    const review = await hub.review('ada', pull, { comments: [{ path: 'new.txt', line: 2, body: '@adjutant why?' }] });
    await hub.comment('lintbot[bot]', pull, '@adjutant from a bot');
    await hub.editComment('ben', (await hub.comment('ada', pull, 'Harmless')).id, '@adjutant put in her mouth');
    await allDelivered();
    expect(await github.control('/redeliveries', { comment: comment.id })).toEqual({ status: 204 });
    await poll();

    const stored = (await storedOn(pull)).sort((a, b) => a.commentId - b.commentId);
    const place = { path: 'new.txt', line: 2, threadId: review.comments[0], reviewId: review.id };
    expect(stored).toMatchObject([
      { kind: 'body', commentId: pull, onPullRequest: true, author: { login: 'ben', id: 1002 } },
      { commentId: comment.id, onPullRequest: true },
      { kind: 'review-comment', commentId: review.comments[0], review: place },
    ]);
    expect(await wordsOf(stored[2])).toMatchObject({ comment: '@adjutant why?', title: 'Topic' });
    for (const fields of [{ branch: 'topic' }, { number: pull }, { sha }]) await nudged({ repo, ...fields });
    const deliveries = await allDelivered();
    expect(deliveries.slice(1).filter(({ attempts }) => attempts[0] !== 204)).toEqual([]);
    expect(await services.send(new ReadGitHubIntake({}))).toMatchObject({ listens: true, problems: [] });
  });

  test('a bad signature, an unknown event, a broken payload and one of 25 MB', async () => {
    const huge = (branch) => pushTo(branch, { commits: 'x'.repeat(25_000_000) });
    expect(await deliver('push', pushTo('forged'), 'a guess')).toBe(401);
    expect(await deliver('push', huge('forged'), 'a guess')).toBe(401);
    for (const event of ['sponsorship', 'constructor', '']) expect(await deliver(event, 'anything')).toBe(204);
    for (const body of ['{', 'null', '{"ref":1}']) expect(await deliver('push', body)).toBe(400);
    expect(await deliver('push', pushTo('forged', {}, 'acme/no-project'))).toBe(204);
    expect(await deliver('push', huge('huge'))).toBe(204);
    await nudged({ branch: 'huge' });
    expect([...nudges.values()].filter(({ repo: name, branch }) => name === repo && branch === 'forged')).toEqual([]);
    expect(await services.get(Blobs).list(LARGE_WEBHOOKS)).toEqual([]);
  });

  test('deliveries missed while it was down are caught up from a later page, once, as first written', async () => {
    const { number } = await hub.openIssue('ada', 'Missed');
    await services.close();
    services = undefined;
    const { id } = await hub.comment('ada', number, '@adjutant as she wrote it');
    await hub.editComment('ben', id, '@adjutant as he would have it');
    await hub.commit('ben', 'missed', 'missed.txt', 'one\n');
    for (let count = 0; count < 100; count++) await hub.editIssue('ada', number, { title: `Missed ${count}` });
    await allDelivered();
    await start(3600);

    await nudged({ branch: 'missed' });
    const fetches = jest.spyOn(globalThis, 'fetch');
    await until('a catch-up with nothing to fetch', async () => {
      fetches.mockClear();
      await services.get(CatchUp).run();
      return !fetches.mock.calls.some(([url]) => /deliveries\/\d/.test(String(url)));
    }).finally(() => fetches.mockRestore());
    const stored = await storedOn(number);
    expect(stored).toMatchObject([{ commentId: id }]);
    expect((await wordsOf(stored[0])).comment).toBe('@adjutant as she wrote it');
    expect([...nudges.values()].filter(({ branch }) => branch === 'missed')).toHaveLength(1);
    expect(await storedOn(past)).toEqual([]);
  });
});

describe('without one', () => {
  beforeAll(() => mode('off'));

  test('a poll finds new text on every page, in order, and never an edit', async () => {
    const { number } = await hub.openIssue('ada', 'Polled', '@adjutant in the body');
    const first = await hub.comment('ada', number, '@adjutant first');
    await hub.editComment('ben', (await hub.comment('ada', number, 'Harmless')).id, '@adjutant put in her mouth');
    await hub.comment('lintbot[bot]', number, '@adjutant from a bot');
    for (let count = 0; count < 100; count++) await hub.comment('gus', number, `Me too ${count}`);
    const edited = (await hub.openIssue('ada', 'Edited', 'Harmless')).number;
    await hub.editIssue('ben', edited, { body: '@adjutant put in her mouth' });
    const lines = ['@adjutant polled', 'Harmless'].map((body) => ({ path: 'new.txt', line: 1, body }));
    const { comments } = await hub.review('ada', pull, { comments: lines });
    await hub.editComment('ben', comments[1], '@adjutant put in her mouth');

    const stored = await storedOn(number, poll);
    expect(stored).toMatchObject([{ kind: 'body', onPullRequest: false }, { commentId: first.id }]);
    expect(await wordsOf(stored[1])).toEqual({
      comment: '@adjutant first',
      title: 'Polled',
      description: '@adjutant in the body',
    });
    expect(await storedOn(edited, poll)).toEqual([]);
    expect((await storedOn(pull, poll)).filter(({ commentId }) => commentId >= comments[0])).toMatchObject([
      { kind: 'review-comment', commentId: comments[0], onPullRequest: true },
    ]);
  });

  test("a poll finds a review's summary, once", async () => {
    const { id } = await hub.review('ada', pull, { body: '@adjutant in the summary' });
    await poll();
    const summaries = (await storedOn(pull, poll)).filter(({ kind }) => kind === 'review');
    expect(summaries).toMatchObject([{ commentId: id, onPullRequest: true }]);
  });

  test('a short secondary limit only delays a poll', async () => {
    const { number } = await hub.openIssue('ada', 'Hurried', '@adjutant soon');
    await github.control('/limits', { kind: 'secondary', seconds: 1 });
    expect(await storedOn(number, poll)).toMatchObject([{ kind: 'body' }]);
  });

  test('a quiet repo costs no quota', async () => {
    await poll();
    const before = await github.control('/limits');
    await poll();
    const after = await github.control('/limits');
    expect(after.charged).toBe(before.charged);
    expect(after.notModified).toBeGreaterThanOrEqual(before.notModified + 3);
  });

  test('what is written while it is stopped is found by the timer, through a server error', async () => {
    await services.close();
    services = undefined;
    const { number } = await hub.openIssue('ada', 'While stopped', '@adjutant wake up');
    await github.control('/faults', { fault: 500, path: `/issues/${number}`, count: 3 });
    await start(1);
    expect(await storedOn(number)).toMatchObject([{ kind: 'body' }]);
    const isWell = async () => !(await services.send(new ReadGitHubIntake({}))).problems.length;
    await until('the problem to clear', isWell);
    expect(await services.send(new ReadGitHubIntake({}))).toMatchObject({ listens: false, pollSeconds: 1 });
  });

  test('a rate limit is waited out in silence, and parks and loses nothing', async () => {
    // Longer than the 15 seconds that a request waits by itself, also when the next poll is late.
    const before = await github.control('/limits', { kind: 'primary', seconds: 28 });
    await until('the limit to be reported', async () =>
      (await services.send(new ReadGitHubIntake({}))).problems.some((problem) => problem.includes('rate limit')),
    );
    const { limited } = await github.control('/limits');
    expect(limited).toBeGreaterThan(before.limited);
    await services.send(new GiveNudge('limited', { repo, branch: 'limited' }));
    const { number } = await hub.openIssue('ada', 'Limited', '@adjutant later');
    await nudged({ branch: 'limited' });
    expect(await storedOn(number)).toMatchObject([{ kind: 'body' }]);
    expect((await github.control('/limits')).limited).toBe(limited);
    expect(await services.get(EventingAdmin).parked()).toEqual([]);
  });
});
