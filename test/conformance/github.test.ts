import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { App } from '@octokit/app';
import { Octokit } from '@octokit/core';
import express from 'express';
import { createGitHub, githubEnvironment } from '../../services/playground/src/github/index.js';
import { PlaygroundClient } from '../support/playground.js';
import { until } from '../support/until.js';
import { loadGitHubSchemas } from './github-schemas.js';
import { routesMountedAt } from './routes.js';

const API = '/github/api/v3';
const REPO = '/repos/{owner}/{repo}';
/** Served, but absent from GitHub's description. So are the pages and the device flow, which lie outside the API. */
const UNDESCRIBED = ['GET /copilot_internal/user'];

const exercised = new Set<string>();
const webhooks = [];
let dir, server, origin, github, schemas, env, control, asApp, asInstallation, installationId;

beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'conformance-'));
  const app = express();
  server = createServer(app).listen(0, '127.0.0.1');
  // Compiling a schema blocks this process, and an idle socket must not time out just as it is used again.
  server.keepAliveTimeout = 0;
  await once(server, 'listening');
  origin = `http://127.0.0.1:${server.address().port}`;
  [schemas, github] = await Promise.all([
    loadGitHubSchemas(),
    createGitHub({ dir, origin, webhookUrl: `${origin}/webhooks` }),
  ]);
  app.post('/webhooks', express.json(), (request, response) => {
    webhooks.push({ event: request.get('x-github-event'), payload: request.body });
    response.end();
  });
  app.use(API, (request, response, next) => {
    response.on(
      'prefinish',
      () =>
        (response.statusCode < 300 || response.statusCode === 302) &&
        exercised.add(`${request.method} ${request.route.path}`),
    );
    next();
  });
  app.use(github.router);

  env = githubEnvironment({ dir, origin });
  control = new PlaygroundClient(origin);
  const client = new App({
    appId: env.ADJUTANT_GITHUB_APP_ID,
    privateKey: env.ADJUTANT_GITHUB_PRIVATE_KEY,
    Octokit: Octokit.defaults({ baseUrl: origin + API }),
  });
  asApp = client.octokit;
  installationId = (await check(asApp, `GET ${REPO}/installation`)).id;
  asInstallation = await client.getInstallationOctokit(installationId);
});

afterAll(async () => {
  server?.close();
  server?.closeAllConnections();
  await github?.close();
  await rm(dir, { recursive: true, force: true });
});

/** Calls a route by the name that GitHub gives it, and holds the reply to GitHub's schema for that status. */
async function check(client, route, parameters = {}, expected = route.startsWith('POST') ? 201 : 200) {
  const shop = route.includes(REPO) ? { owner: 'acme', repo: 'shop' } : {};
  const reply = await client
    .request(route, { ...shop, ...parameters })
    .catch((error) => error.response ?? Promise.reject(error));
  // Octokit gives an id above 2^53 as a bigint, which the validator does not count as an integer.
  const json =
    reply.data && JSON.stringify(reply.data, (_key, value) => (typeof value === 'bigint' ? Number(value) : value));
  const problems = schemas.problemsInReply(route, reply.status, json ? JSON.parse(json) : undefined);
  expect({ route, status: reply.status, problems }).toEqual({ route, status: expected, problems: [] });
  return reply.data;
}
const call = (...request) => check(asInstallation, ...request);
const clientWith = (auth?: string) => new Octokit({ baseUrl: origin + API, auth });

async function postForm(path, fields) {
  const init = { method: 'POST', headers: { accept: 'application/json' }, body: new URLSearchParams(fields) };
  return fetch(`${origin}/github${path}`, { ...init, redirect: 'manual' });
}

test('the app and its tokens', async () => {
  const mint = 'POST /app/installations/{installation_id}/access_tokens';
  const installation_id = installationId;
  await check(asApp, 'GET /app');
  await check(asApp, mint, { installation_id });
  await check(asApp, mint, { installation_id, repositories: ['shop'], permissions: { contents: 'read' } });
  await check(asApp, mint, { installation_id, permissions: { workflows: 'write' } }, 422);
  await check(asApp, `GET ${REPO}/installation`, { repo: 'gone' }, 404);
});

test('people', async () => {
  const client_id = env.ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID;
  const { device_code, user_code } = await (await postForm('/login/device/code', { client_id })).json();
  await control.post('/github/device/approve', { user: 'ben', code: user_code });
  const grant = { client_id, device_code, grant_type: 'urn:ietf:params:oauth:grant-type:device_code' };
  const { access_token } = await (await postForm('/login/oauth/access_token', grant)).json();

  await check(clientWith(access_token), 'GET /user');
  await check(clientWith('wrong'), 'GET /user', {}, 401);
  await call('GET /users/{username}', { username: 'ada' });
  await call('GET /users/{username}', { username: 'nobody' }, 404);
  await call(`GET ${REPO}/collaborators/{username}/permission`, { username: 'gus' });
});

test('a repo, its branches and its files', async () => {
  await call(`GET ${REPO}`);
  await call(`GET ${REPO}/branches`);
  await call(`GET ${REPO}/branches/{branch}`, { branch: 'main' });
  await call(`GET ${REPO}/git/ref/{ref}`, { ref: 'heads/main' });
  await call(`GET ${REPO}/git/ref/{ref}`, { ref: 'heads/gone' }, 404);
  for (const path of ['', 'public', 'public/index.html']) await call(`GET ${REPO}/contents/{path}`, { path });
});

test('pull requests', async () => {
  const commit = { user: 'ben', repo: 'acme/shop', branch: 'a/b', path: 'new.txt', content: 'one\ntwo\n' };
  await control.post('/github/commits', commit);
  const draft = { title: 'New', head: 'a/b', base: 'main', draft: true };
  const { number } = await call(`POST ${REPO}/pulls`, draft);
  await call(`POST ${REPO}/pulls`, draft, 422);
  expect(await call(`GET ${REPO}/pulls`)).toHaveLength(1);
  const pull = await call(`GET ${REPO}/pulls/{pull_number}`, { pull_number: number });
  expect(pull).toMatchObject({ commits: 1, changed_files: 1, additions: 2, deletions: 0 });
  expect((await call(`GET ${REPO}/branches/{branch}`, { branch: 'a/b' })).commit.parents).toHaveLength(1);
  await control.comment('ben', number, 'On a pull request');
});

test('issues, comments and reactions', async () => {
  const issue = { issue_number: (await call(`POST ${REPO}/issues`, { title: 'New' })).number };
  await call(`GET ${REPO}/issues`);
  await call(`GET ${REPO}/issues/{issue_number}`, issue);

  const comments = `${REPO}/issues/{issue_number}/comments`;
  const comment = { comment_id: (await call(`POST ${comments}`, { ...issue, body: 'One' })).id };
  await call(`POST ${comments}`, { ...issue, body: ' ' }, 422);
  await call(`PATCH ${REPO}/issues/comments/{comment_id}`, { ...comment, body: 'Two' });

  const reactions = `${REPO}/issues/comments/{comment_id}/reactions`;
  for (const status of [201, 200]) await call(`POST ${reactions}`, { ...comment, content: 'eyes' }, status);
  expect(await call(`GET ${reactions}`, comment)).toHaveLength(1);
  await call(`GET ${REPO}/issues/comments/{comment_id}`, comment);
  expect(await call(`GET ${comments}`, issue)).toHaveLength(1);
});

describe("a pull request's life", () => {
  const PULL = `${REPO}/pulls/{pull_number}`;
  const reactTo = async (route, target) => {
    for (const status of [201, 200]) await call(`POST ${route}/reactions`, { ...target, content: 'eyes' }, status);
    expect(await call(`GET ${route}/reactions`, target)).toHaveLength(1);
  };
  let hub, number, pull, ref;

  test('it is opened and edited', async () => {
    hub = control.github;
    ({ sha: ref } = await hub.commit('gus', 'life', 'life.txt', 'one\ntwo\n', { fork: true }));
    ({ number } = await hub.openPull('gus', 'life', { fork: true, draft: true }));
    pull = { pull_number: number };
    await call(`PATCH ${PULL}`, { ...pull, body: 'Closes #1' });
    await call(`PATCH ${PULL}`, { ...pull, title: '' }, 422);
    expect(await call(`GET ${PULL}/commits`, pull)).toHaveLength(1);
    expect(await call(`GET ${PULL}/files`, pull)).toMatchObject([
      { filename: 'life.txt', status: 'added', additions: 2 },
    ]);
    await reactTo(`${REPO}/issues/{issue_number}`, { issue_number: number });
  });

  test('it is reviewed', async () => {
    const { id, comments } = await hub.review('ada', number, {
      comments: [{ path: 'life.txt', line: 2, body: 'Why?' }],
    });
    const [review, comment] = [{ ...pull, review_id: id }, { comment_id: comments[0] }];
    const reply = await call(`POST ${PULL}/comments/{comment_id}/replies`, { ...pull, ...comment, body: 'Because' });
    await call(`PATCH ${REPO}/pulls/comments/{comment_id}`, { comment_id: reply.id, body: 'Because.' });
    await call(`GET ${REPO}/pulls/comments/{comment_id}`, comment);
    await reactTo(`${REPO}/pulls/comments/{comment_id}`, comment);
    await call(`GET ${PULL}/reviews/{review_id}`, review);
    expect(await call(`GET ${PULL}/reviews/{review_id}/comments`, review)).toHaveLength(1);
    expect(await call(`GET ${PULL}/reviews`, pull)).toHaveLength(2);
    ({ sha: ref } = await hub.commit('gus', 'life', 'life.txt', 'one\n2\n', { fork: true }));
    expect(await call(`GET ${PULL}/comments`, pull)).toHaveLength(2);
    await hub.reply('ada', number, reply.id, 'On a line that is gone');
  });

  test('it is checked', async () => {
    const run = { check_run_id: (await call(`POST ${REPO}/check-runs`, { name: 'Verdict', head_sha: ref })).id };
    const output = { title: 'Passed', summary: 'It works' };
    await call(`PATCH ${REPO}/check-runs/{check_run_id}`, { ...run, conclusion: 'success', output });
    await call(`GET ${REPO}/check-runs/{check_run_id}`, run);
    const job = { job_id: (await hub.check(ref, { conclusion: 'failure', log: 'Broken' })).id };
    await call(`GET ${REPO}/actions/jobs/{job_id}`, job);
    await call(`GET ${REPO}/actions/jobs/{job_id}/logs`, { ...job, request: { redirect: 'manual' } }, 302);
    expect((await call(`GET ${REPO}/commits/{ref}/check-runs`, { ref })).total_count).toBe(2);
    expect((await call(`GET ${REPO}/commits/{ref}/check-suites`, { ref })).total_count).toBe(2);
    await hub.status(ref, { state: 'success' });
    await call(`GET ${REPO}/commits/{ref}/status`, { ref });
    expect(await call(`GET ${REPO}/commits/{ref}/statuses`, { ref })).toHaveLength(1);
  });

  test('it is closed, reopened and merged', async () => {
    await hub.close('gus', number);
    await hub.reopen('gus', number);
    await hub.ready('gus', number);
    await hub.merge('ada', number);
    expect(await call(`GET ${PULL}`, pull)).toMatchObject({ merged: true, merged_by: { login: 'ada' } });
    await hub.reopen('ada', 1);
    await hub.editIssue('ada', 1, { body: 'Again' });
    await hub.comment('lintbot[bot]', 1, 'From another app');
  });
});

test('what a poll and a catch-up read', async () => {
  for (const list of ['issues', 'issues/comments', 'pulls/comments']) {
    const route = `GET ${REPO}/${list}`;
    const ids = (await call(route, { since: '2020-01-01T00:00:00Z', direction: 'desc', sort: 'created' })).map(
      ({ id }) => id,
    );
    expect(ids.length).toBeGreaterThan(1);
    expect(ids).toEqual(ids.toSorted((a, b) => b - a));
    expect(await call(route, { since: '2999-01-01T00:00:00Z' })).toEqual([]);
  }
  const { headers } = await asInstallation.request('GET /repos/acme/shop/issues/1');
  await call(`GET ${REPO}/issues/{issue_number}`, { issue_number: 1, headers: { 'if-none-match': headers.etag } }, 304);

  await check(asApp, 'GET /app/hook/config');
  const [{ id }] = await check(asApp, 'GET /app/hook/deliveries');
  expect(id).toBeGreaterThan(2n ** 53n);
  expect((await check(asApp, 'GET /app/hook/deliveries/{delivery_id}', { delivery_id: id })).id).toBe(id);
});

test('installations', async () => {
  expect(await check(asApp, 'GET /app/installations')).toHaveLength(1);
  const { token } = (await asApp.request(`POST /app/installations/${installationId}/access_tokens`)).data;
  await check(clientWith(token), 'GET /installation/repositories');
  await check(clientWith(token), 'DELETE /installation/token', {}, 204);
});

test('an app made from a manifest', async () => {
  const manifest = JSON.stringify({ name: 'Sign-in', url: origin, redirect_url: origin });
  const created = await postForm('/organizations/acme/settings/apps/create', { manifest });
  const code = new URL(created.headers.get('location')).searchParams.get('code');
  for (const status of [201, 404])
    await check(clientWith(), 'POST /app-manifests/{code}/conversions', { code }, status);
});

describe('after all of those', () => {
  test('every webhook that they caused fits its schema', async () => {
    const { deliveries } = await control.get('/github/log');
    await until('the webhooks', () => webhooks.length >= deliveries.length);
    const kindOf = ({ event, payload }) => [event, payload.action].join(' ').trim();
    const problems = webhooks.flatMap((hook) =>
      schemas.problemsInWebhook(hook.event, hook.payload).map((problem) => `${kindOf(hook)}: ${problem}`),
    );
    expect([...new Set(problems)]).toEqual([]);
    expect([...new Set(webhooks.map(kindOf))].sort()).toEqual([
      ...['check_run completed', 'check_run created', 'check_suite completed'],
      ...['issue_comment created', 'issue_comment edited'],
      ...['closed', 'edited', 'opened', 'reopened'].map((action) => `issues ${action}`),
      ...['closed', 'edited', 'opened', 'ready_for_review', 'reopened', 'synchronize'].map(
        (action) => `pull_request ${action}`,
      ),
      ...['pull_request_review submitted', 'pull_request_review_comment created', 'pull_request_review_comment edited'],
      ...['push', 'status'],
    ]);
  });

  test('no route is served that was not checked, unless GitHub does not describe it', () => {
    const unchecked = routesMountedAt(API, github.router).filter((route) => !exercised.has(route));
    expect(unchecked.sort()).toEqual(UNDESCRIBED);
    expect(UNDESCRIBED.filter((route) => schemas.describes(...route.split(' ')))).toEqual([]);
    expect(schemas.describes('GET', '/users/:login')).toBe(true);
  });

  test('a wrong reply or webhook would have been caught', async () => {
    const { default_branch, ...repo } = await call(`GET ${REPO}`);
    const problemsIn = (body, status = 200) => schemas.problemsInReply(`GET ${REPO}`, status, body).join();
    expect(problemsIn(repo)).toContain("required property 'default_branch'");
    expect(problemsIn({ ...repo, default_branch, id: '1' })).toContain('/id must be integer');
    expect(problemsIn({ ...repo, default_branch, owner: null })).toContain('/owner must be object');
    expect(problemsIn({ ...repo, default_branch, created_at: 'today' })).toContain('"date-time"');
    expect(problemsIn({ ...repo, default_branch }, 201)).toContain('does not answer');

    const { event, payload } = webhooks.find(({ event }) => event === 'issue_comment');
    const wrong = { ...payload, comment: { ...payload.comment, author_association: 'FRIEND' } };
    expect(schemas.problemsInWebhook(event, wrong).join()).toContain('/comment/author_association');
  });
});
