import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Module } from '@nestjs/common';
import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import {
  CheckRepoAccess,
  FindGitHubAccount,
  FindOpenPullRequest,
  ListProjects,
  MintRepoToken,
  OpenPullRequest,
  ReadBranchHead,
  ReadPullRequest,
  ReadRepoFile,
  RegisterPerson,
  SignIn,
} from '#contracts';
import { handler } from '#eventing';
import { startLocalGitHub } from '../../../../test/support/local-github.js';
import { startServers } from '../../../../test/support/servers.js';
import { runServices } from '../../../../test/support/services.js';
import { IdentityModule } from '../../../identity/src/index.js';
import { GitHubModule } from '../index.js';

const repo = 'acme/shop';
let servers, github, services, send;

@Module({ providers: [handler(ListProjects, async () => [])] })
class NoProjects {}

const commit = async (branch, path = 'notes.txt', content = branch) =>
  (await github.control('/commits', { user: 'ben', repo, branch, path, content })).sha;
const draft = (head, text = {}) =>
  new OpenPullRequest({ repo, head, base: 'main', title: 'Footer', body: '', ...text });
const writesTo = async (path) => (await github.control('/log')).writes.filter((write) => write.path.endsWith(path));

beforeAll(async () => {
  [servers, github] = await Promise.all([startServers(), startLocalGitHub()]);
  const modules = { identity: IdentityModule, github: GitHubModule, projects: NoProjects };
  services = await runServices(servers, modules, github.environment);
  send = services.send;
  const accounts = { ada: ['ada', 1001], gus: ['gus', 1003], renamed: ['ben', 77], stranger: ['nobody', 78], new: [] };
  for (const [person, [login, id]] of Object.entries(accounts)) {
    await send(new RegisterPerson(person, { name: person }));
    if (login) await send(new SignIn(person, { github: { login, id } }));
  }
});

afterAll(async () => {
  await services?.close();
  await Promise.all([servers?.stop(), github?.stop()]);
});

test("access is the person's own on GitHub", async () => {
  const access = (personId, name = repo) => send(new CheckRepoAccess({ repo: name, personId }));
  expect(await access('ada')).toEqual({ canWrite: true, defaultBranch: 'main', appCanChangeWorkflows: false });
  expect(await access('gus')).toMatchObject({ canWrite: false });
  await expect(access('new')).rejects.toMatchObject({ code: 'not-signed-in' });
  await expect(access('stranger')).rejects.toMatchObject({ code: 'no-repo-access' });
  await expect(access('renamed')).rejects.toMatchObject({ code: 'no-repo-access' });
  await expect(access('ada', 'acme/gone')).rejects.toThrow('acme/gone does not exist, or the GitHub App is not');
});

test('a token reaches one repo, and one that writes is new each time', async () => {
  const mint = (write) => send(new MintRepoToken({ repo, write }));
  const { token, gitUrl } = await mint(false);
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };
  const url = gitUrl.replace('//', `//x-access-token:${token}@`);
  expect((await promisify(execFile)('git', ['ls-remote', url], { env })).stdout).toContain('refs/heads/main');
  expect((await mint(false)).token).toBe(token);

  const first = await mint(true);
  await github.control('/permissions', {
    contents: 'write',
    issues: 'write',
    pull_requests: 'write',
    workflows: 'write',
  });
  expect((await mint(true)).token).not.toBe(first.token);
  expect((await writesTo('/access_tokens')).slice(-3).map(({ body }) => body)).toEqual([
    { repositories: ['shop'], permissions: { contents: 'read' } },
    { repositories: ['shop'], permissions: { contents: 'write' } },
    { repositories: ['shop'], permissions: { contents: 'write', workflows: 'write' } },
  ]);
});

test('files and branches are read, or known to be missing', async () => {
  const content = 'héllo '.repeat(40);
  const sha = await commit('main', 'docs/a b.txt', content);
  const read = (path, maxBytes = 1000) => send(new ReadRepoFile({ repo, path, maxBytes }));
  expect(Buffer.from(await read('docs/a b.txt'), 'base64').toString()).toBe(content);
  expect(await read('missing.txt')).toBeUndefined();
  await expect(read('docs/a b.txt', 10)).rejects.toThrow('280 bytes long, and the limit is 10');
  await expect(read('docs')).rejects.toMatchObject({ code: 'not-a-file' });
  expect(await send(new ReadBranchHead({ repo, branch: 'main' }))).toBe(sha);
  expect(await send(new ReadBranchHead({ repo, branch: 'mai' }))).toBeUndefined();
});

test('a read outlasts a server error, a rate limit and a revoked token', async () => {
  const sha = await commit('task/read');
  for (const fault of [500, 429]) await github.control('/faults', { fault, method: 'GET', path: 'read' });
  await github.control('/tokens/expire', {});
  expect(await send(new ReadBranchHead({ repo, branch: 'task/read' }))).toBe(sha);
  expect((await github.control('/log')).faults).toEqual([]);
});

test('a pull request opens once, as a draft that mentions nobody, though the answer is lost', async () => {
  await commit('task/1');
  expect(await send(new FindOpenPullRequest({ repo, head: 'task/1' }))).toBeUndefined();
  await github.control('/faults', { fault: 'drop', method: 'POST', path: '/pulls' });
  const opened = await send(draft('task/1', { title: 'For @ben', body: `@ada ${'x'.repeat(70_000)}` }));
  expect(await send(draft('task/1'))).toEqual(opened);
  expect(await writesTo('/pulls')).toMatchObject([{ status: 201, body: { draft: true } }]);
  expect(opened.title + opened.body).not.toMatch(/@\w/);

  const sha = await commit('task/1', 'more.txt');
  expect(await send(new ReadPullRequest({ repo, number: opened.number }))).toEqual({ ...opened, sha });
});

test('a pull request that surely failed is tried again, and two at once make one', async () => {
  await commit('task/2');
  await github.control('/faults', { fault: 500, method: 'POST', path: '/pulls' });
  const [one, other] = await Promise.all([send(draft('task/2')), send(draft('task/2'))]);
  expect(one).toMatchObject({ number: other.number, state: 'open', head: 'task/2' });
});

test("GitHub's refusal comes with its reason", async () => {
  await expect(send(draft('main'))).rejects.toMatchObject({
    code: 'github-refused',
    message: 'GitHub refused that in acme/shop: No commits between main and main',
  });
  await expect(send(new ReadPullRequest({ repo, number: 1 }))).rejects.toThrow('acme/shop has no pull request 1.');
});

test('on a private host, someone with no project and no token looks up a login, and stays signed in', async () => {
  const realFetch = fetch;
  let isInstalled = true;
  const fetches = jest.spyOn(globalThis, 'fetch').mockImplementation(async (url, init) => {
    if (!init?.headers?.authorization) return Response.json({ message: 'Must authenticate' }, { status: 401 });
    return isInstalled || !String(url).endsWith('/app/installations') ? realFetch(url, init) : Response.json([]);
  });
  const find = (login) => send(new FindGitHubAccount({ login, by: 'ada' }));
  try {
    expect(await find('gus')).toEqual({ id: 1003, login: 'gus', isPerson: true });
    expect(await find('nobody')).toBeUndefined();
    isInstalled = false;
    await expect(find('gus')).rejects.toThrow('only once the GitHub App is installed');
  } finally {
    fetches.mockRestore();
  }
  expect((await writesTo('/access_tokens')).at(-1).body).toEqual({ permissions: { metadata: 'read' } });
  expect(await send(new CheckRepoAccess({ repo, personId: 'ada' }))).toMatchObject({ canWrite: true });
});

test('a key that is no key stops the start with one line', async () => {
  const broken = { ...github.environment, ADJUTANT_GITHUB_PRIVATE_KEY: '/etc/adjutant/app.pem' };
  await expect(runServices(servers, { github: GitHubModule }, broken)).rejects.toThrow('must be the whole text');
});

test('a pull request closes the issue that it was asked for in, and no other', async () => {
  for (const branch of ['task/own', 'task/other']) await commit(branch);
  const body = 'Closes #7.\n\nFixes #8';
  expect((await send(draft('task/own', { body, askedIn: 7 }))).body).toBe('Closes #7.\n\nF\u200Bixes #8');
  expect((await send(draft('task/other', { body, askedIn: 9 }))).body).not.toMatch(/Closes|Fixes/);
});
