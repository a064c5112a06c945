import { execFile } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { App } from '@octokit/app';
import { Octokit } from '@octokit/core';
import { parse } from 'yaml';
import { startLocalGitHub } from '../../../../test/support/local-github.js';
import { until } from '../../../../test/support/until.js';

const run = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), 'github-test-'));
const dir = join(scratch, 'state');
const shop = { owner: 'acme', repo: 'shop' };
const env = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_TERMINAL_PROMPT: '0',
};
const hooks = new EventEmitter();
const receiver = createServer(async (request, response) => {
  hooks.emit('webhook', request.headers, await text(request));
  response.writeHead(503).end();
});
let github, app, octokit, installationId;
let changes = 0;

function appWith(privateKey) {
  const settings = github.environment;
  return new App({
    appId: settings.ADJUTANT_GITHUB_APP_ID,
    privateKey,
    webhooks: { secret: settings.ADJUTANT_GITHUB_WEBHOOK_SECRET },
    Octokit: Octokit.defaults({ baseUrl: settings.ADJUTANT_GITHUB_API_URL }),
  });
}

async function start() {
  const webhookUrl = `http://127.0.0.1:${receiver.address().port}`;
  github = await startLocalGitHub({ dir, webhookUrl, onChange: () => changes++ });
  app = appWith(github.environment.ADJUTANT_GITHUB_PRIVATE_KEY);
  installationId = (await app.octokit.request('GET /repos/{owner}/{repo}/installation', shop)).data.id;
  octokit = await app.getInstallationOctokit(installationId);
}

const mint = async (narrowing = {}) =>
  (await app.octokit.request(`POST /app/installations/${installationId}/access_tokens`, narrowing)).data.token;
const api = async (route, params = {}) =>
  (await octokit.request(route.replace(' ', ' /repos/{owner}/{repo}'), { ...shop, ...params })).data;
const remote = (token, repo = 'acme/shop') =>
  `${github.origin.replace('//', `//x-access-token:${token}@`)}/github/${repo}`;
const git = async (cwd, ...args) =>
  (await run('git', ['-c', 'user.name=Eve', '-c', 'user.email=eve@example.com', ...args], { cwd, env })).stdout.trim();
const branches = async (repo = 'acme/shop') => (await github.control(`/repos/${repo}`)).branches;
const commitAsBen = async (branch, path = 'notes.txt', content = branch) =>
  (await github.control('/commits', { user: 'ben', repo: 'acme/shop', branch, path, content })).sha;

async function clone(token) {
  const folder = mkdtempSync(join(scratch, 'clone-'));
  await git(folder, 'clone', `${remote(token ?? (await mint()))}.git`, '.');
  return folder;
}

async function commit(folder, path, content = 'x') {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
  await git(folder, 'add', '.');
  await git(folder, 'commit', '-m', `Add ${path}`);
  return git(folder, 'rev-parse', 'HEAD');
}

beforeAll(async () => {
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  await start();
});

afterAll(async () => {
  await github.stop();
  receiver.close();
  receiver.closeAllConnections();
  rmSync(scratch, { recursive: true });
});

describe('git', () => {
  test("the sample's tests pass only after its set-up, which leaves the checkout clean", async () => {
    const cwd = await clone();
    const { commands } = parse(readFileSync(join(cwd, 'adjutant.project.yaml'), 'utf8'));
    await expect(run('sh', ['-c', commands.test], { cwd, env })).rejects.toMatchObject({ code: 1 });
    await run('sh', ['-c', `${commands.setup} && ${commands.test}`], { cwd, env });
    expect(await git(cwd, 'status', '--porcelain')).toBe('');
  });

  test('a large push lands and is logged once', async () => {
    const folder = await clone();
    const sha = await commit(folder, 'photo.bin', randomBytes(2_000_000));
    const before = changes;
    await git(folder, 'push', 'origin', 'HEAD:refs/heads/topic/photo');
    expect((await branches())['topic/photo']).toBe(sha);
    expect((await github.control('/log')).pushes.filter(({ after }) => after === sha)).toEqual([
      { repo: 'acme/shop', user: 'adjutant[bot]', ref: 'refs/heads/topic/photo', before: '0'.repeat(40), after: sha },
    ]);
    expect(changes).toBeGreaterThan(before);
  });

  test('a token opens only what it was narrowed to, until it expires', async () => {
    const token = await mint({ repositories: ['shop'], permissions: { contents: 'read' } });
    const folder = await clone(token);
    await github.control('/repos', { repo: 'acme/other', from: folder });
    await expect(git(folder, 'push', 'origin', 'HEAD:refs/heads/no')).rejects.toThrow('Write access');
    await expect(git(folder, 'ls-remote', remote(token, 'acme/other'))).rejects.toThrow('Repository not found');
    await expect(git(folder, 'ls-remote', `${github.origin}/github/acme/shop`)).rejects.toThrow(
      'could not read Username',
    );
    await github.control('/tokens/expire', {});
    await expect(git(folder, 'fetch')).rejects.toThrow('Authentication failed');
    await octokit.auth({ type: 'installation', refresh: true });
  });

  test('a workflow needs the workflows permission, even if a later commit removes it', async () => {
    const folder = await clone();
    await commit(folder, '.github/workflows/ci.yml');
    await git(folder, 'revert', '--no-edit', 'HEAD');
    const reason = 'refusing to allow a GitHub App to create or update workflow `.github/workflows/ci.yml`';
    await expect(git(folder, 'push', 'origin', 'HEAD:refs/heads/ci')).rejects.toThrow(`HEAD -> ci (${reason}`);
    expect(await branches()).not.toHaveProperty('ci');
    expect((await github.control('/log')).pushes.at(-1).refused).toContain(reason);

    await expect(mint({ permissions: { workflows: 'write' } })).rejects.toMatchObject({ status: 422 });
    const { permissions } = (await app.octokit.request('GET /app')).data;
    await github.control('/permissions', { ...permissions, workflows: 'write' });
    await git(folder, 'push', remote(await mint()), 'HEAD:refs/heads/ci');
    await github.control('/permissions', permissions);
    expect(await branches()).toHaveProperty('ci');
  });

  test('a branch with an outdated workflow is refused until it is rebased', async () => {
    await commitAsBen('main', '.github/workflows/lint.yml', 'old');
    const folder = await clone();
    await commit(folder, 'stale.txt');
    await commitAsBen('main', '.github/workflows/lint.yml', 'new');
    await expect(git(folder, 'push', 'origin', 'HEAD:refs/heads/stale')).rejects.toThrow(
      '`.github/workflows/lint.yml`',
    );
    await git(folder, 'pull', '--rebase');
    await git(folder, 'push', 'origin', 'HEAD:refs/heads/stale');
  });

  test('a push whose answer is dropped has landed', async () => {
    const folder = await clone();
    const sha = await commit(folder, 'dropped.txt');
    await github.control('/faults', { fault: 'drop', path: '/git-receive-pack' });
    await expect(git(folder, 'push', 'origin', 'HEAD:refs/heads/dropped')).rejects.toThrow();
    expect((await branches()).dropped).toBe(sha);
  });

  test('importing again replaces the content, and a bad source changes nothing', async () => {
    const folder = mkdtempSync(join(scratch, 'source-'));
    await github.control('/repos', { repo: 'zed/tool', from: await clone() });
    await git(folder, 'init', '-b', 'trunk');
    await expect(github.control('/repos', { repo: 'zed/tool', from: folder })).rejects.toThrow('400 Cannot import');
    expect(await branches('zed/tool')).toHaveProperty('main');
    const sha = await commit(folder, 'a.txt');
    await github.control('/repos', { repo: 'zed/tool', from: folder });
    expect(await branches('zed/tool')).toEqual({ trunk: sha });
    await expect(github.control('/repos', { repo: 'zed/..', from: folder })).rejects.toThrow(
      '400 repo: must look like',
    );
  });
});

describe('REST', () => {
  test("only the app's own key is accepted", async () => {
    expect((await app.octokit.request('GET /app')).data.slug).toBe('adjutant');
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const stranger = appWith(privateKey.export({ type: 'pkcs8', format: 'pem' }));
    await expect(stranger.octokit.request('GET /app')).rejects.toMatchObject({ status: 401 });
    expect(statSync(join(dir, 'app.pem')).mode & 0o777).toBe(0o600);
  });

  test('a narrowed token cannot do more', async () => {
    const auth = await mint({ permissions: { contents: 'read' } });
    const narrow = new Octokit({ auth, baseUrl: github.environment.ADJUTANT_GITHUB_API_URL });
    await expect(narrow.request('POST /repos/acme/shop/issues/1/comments', { body: 'Hi' })).rejects.toMatchObject({
      status: 403,
    });
    await expect(mint({ repositories: ['missing'] })).rejects.toMatchObject({ status: 422 });
  });

  test('files, refs and permissions are read', async () => {
    const sha = await commitAsBen('read/me', 'docs/é.txt', 'héllo');
    const file = await api('GET /contents/{path}', { path: 'docs/é.txt', ref: 'read/me' });
    expect(Buffer.from(file.content, 'base64').toString()).toBe('héllo');
    expect(await api('GET /contents/{path}', { path: 'docs/é.txt', ref: sha, mediaType: { format: 'raw' } })).toBe(
      'héllo',
    );
    expect(await api('GET /contents/{path}', { path: 'docs', ref: sha })).toMatchObject([
      { name: 'é.txt', type: 'file' },
    ]);
    await expect(api('GET /contents/{path}', { path: 'docs/é.txt' })).rejects.toMatchObject({ status: 404 });
    expect((await api('GET /git/ref/{ref}', { ref: 'heads/read/me' })).object.sha).toBe(sha);
    expect((await api('GET /branches/{branch}', { branch: 'read/me' })).commit.sha).toBe(sha);
    expect(await api('GET /collaborators/gus/permission')).toMatchObject({ permission: 'read', user: { id: 1003 } });
  });

  test('a pull request follows its branch, and closes with it', async () => {
    await commitAsBen('footer');
    const { number, html_url } = await api('POST /pulls', {
      title: 'Footer',
      head: 'footer',
      base: 'main',
      draft: true,
    });
    const sha = await commitAsBen('footer', 'more.txt', 'more\n');
    expect(await api('GET /pulls', { head: 'acme:footer' })).toMatchObject([{ number, draft: true, head: { sha } }]);
    expect(await api('GET /pulls', { head: 'acme:main' })).toEqual([]);
    expect(await github.control(`/repos/acme/shop/pulls/${number}`)).toMatchObject({
      commits: [{ author: 'Ben' }, { sha, subject: 'Update more.txt' }],
      diff: expect.stringContaining('+more\n'),
    });
    const page = await fetch(html_url, { redirect: 'manual' });
    expect(page.headers.get('location')).toBe(`/#/github/acme/shop/pull/${number}`);
    await git(await clone(), 'push', 'origin', ':footer');
    expect(await api(`GET /pulls/${number}`)).toMatchObject({ state: 'closed', head: { sha } });
  });

  test('a pull request is refused for the reasons GitHub has', async () => {
    const folder = await clone();
    await git(folder, 'push', 'origin', 'HEAD:refs/heads/same');
    await git(folder, 'switch', '--orphan', 'orphan');
    await commit(folder, 'alone.txt');
    await git(folder, 'push', 'origin', 'orphan');
    await commitAsBen('twice');
    const open = (fields) => api('POST /pulls', { title: 'Twice', head: 'twice', base: 'main', ...fields });
    await open({});
    await expect(open({})).rejects.toThrow('A pull request already exists for acme:twice');
    await expect(open({ head: 'same' })).rejects.toThrow('No commits between main and same');
    await expect(open({ head: 'orphan' })).rejects.toThrow('no history in common');
    await expect(open({ head: 'missing' })).rejects.toThrow('"field":"head"');
    await expect(open({ base: 'missing' })).rejects.toThrow('"field":"base"');
    await expect(open({ title: 'x'.repeat(257) })).rejects.toThrow('title is too long');
  });

  test('comments are limited in size, edited, paged and reacted to once', async () => {
    const { number } = await github.control('/issues', { user: 'gus', repo: 'acme/shop', title: 'Talk' });
    const comments = `/issues/${number}/comments`;
    await expect(api(`POST ${comments}`, { body: 'x'.repeat(65_537) })).rejects.toMatchObject({ status: 422 });
    await api(`POST ${comments}`, { body: 'One' });
    const { id } = await api(`POST ${comments}`, { body: 'Two' });
    await api(`PATCH /issues/comments/${id}`, { body: 'Second' });
    expect(await api(`GET ${comments}`, { per_page: 1, page: 2 })).toMatchObject([
      { body: 'Second', user: { type: 'Bot' } },
    ]);
    const react = () => octokit.request(`POST /repos/acme/shop/issues/comments/${id}/reactions`, { content: 'eyes' });
    expect([(await react()).status, (await react()).status]).toEqual([201, 200]);
  });

  test('faults are spent in order, and only a drop acts', async () => {
    const { number } = await github.control('/issues', { user: 'ada', repo: 'acme/shop', title: 'Faults' });
    const path = `/issues/${number}/comments`;
    for (const fault of [500, 429, 'drop']) await github.control('/faults', { fault, method: 'POST', path });
    for (const [body, status] of [
      ['a', 500],
      ['b', 429],
      ['c', 500],
    ]) {
      await expect(api(`POST ${path}`, { body })).rejects.toMatchObject({ status });
    }
    expect(await api(`GET ${path}`)).toMatchObject([{ body: 'c' }]);
    expect((await github.control('/log')).writes.at(-1)).toMatchObject({ body: { body: 'c' }, status: 201 });
  });
});

test('a comment sends a signed webhook, and again only when asked', async () => {
  const received = [];
  const arrived = new Promise((resolve) =>
    hooks.on('webhook', (headers, body) => body.includes('@adjutant hi') && resolve(received.push({ headers, body }))),
  );
  const { id } = await github.control('/comments', { user: 'ada', repo: 'acme/shop', issue: 1, body: '@adjutant hi' });
  await arrived;
  const [{ headers, body }] = received;
  expect(await app.webhooks.verify(body, headers['x-hub-signature-256'])).toBe(true);
  expect(JSON.parse(body)).toMatchObject({
    action: 'created',
    comment: { id, user: { id: 1001 } },
    issue: { number: 1 },
  });
  expect(await github.control('/redeliveries', { comment: id })).toEqual({ status: 503 });
  expect(received.map((hook) => hook.headers['x-github-delivery'])).toEqual(
    Array(2).fill(headers['x-github-delivery']),
  );
});

test('state and tokens survive a restart on another port', async () => {
  const token = await mint();
  const before = await until("the repo's own checks to end", async () => {
    const repo = await github.control('/repos/acme/shop');
    return repo.pulls.every(({ checks }) => checks.every(({ conclusion }) => conclusion)) && repo;
  });
  await github.stop();
  await start();
  expect(await github.control('/repos/acme/shop')).toEqual(before);
  expect((await api('GET /issues/1')).html_url).toBe(`${github.origin}/github/acme/shop/issues/1`);
  expect(await git(scratch, 'ls-remote', remote(token), 'main')).toContain(before.branches.main);
});
