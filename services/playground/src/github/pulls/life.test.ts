import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { App } from '@octokit/app';
import { Octokit } from '@octokit/core';
import { startLocalGitHub } from '../../../../../test/support/local-github.js';
import { PlaygroundClient } from '../../../../../test/support/playground.js';
import { until } from '../../../../../test/support/until.js';

const dir = mkdtempSync(join(tmpdir(), 'pulls-'));
let github, hub, octokit;

async function start() {
  github = await startLocalGitHub({ dir });
  hub = new PlaygroundClient(github.origin).github;
  const settings = github.environment;
  const app = new App({
    appId: settings.ADJUTANT_GITHUB_APP_ID,
    privateKey: settings.ADJUTANT_GITHUB_PRIVATE_KEY,
    Octokit: Octokit.defaults({ baseUrl: settings.ADJUTANT_GITHUB_API_URL }),
  });
  octokit = await app.getInstallationOctokit((await app.octokit.request('GET /repos/acme/shop/installation')).data.id);
}

const api = async (route, params = {}) => (await octokit.request(route.replace(' ', ' /repos/acme/shop'), params)).data;
const file = (path, ref) => api('GET /contents/{path}', { path, ref, mediaType: { format: 'raw' } });

async function open(branch, { user = 'ben', content = 'one\ntwo\n', ...more } = {}) {
  const { sha } = await hub.commit(user, branch, `${branch}.txt`, content, { fork: more.fork });
  return { sha, ...(await hub.openPull(user, branch, more)) };
}

async function tried(number) {
  let pull;
  await until('the trial merge', async () => (pull = await api(`GET /pulls/${number}`)).mergeable !== null);
  return pull;
}

beforeAll(start);
afterAll(async () => {
  await github.stop();
  rmSync(dir, { recursive: true });
});

test('whether it merges is unknown at first, and again once the base has moved', async () => {
  const { number } = await open('clash');
  expect(await api(`GET /pulls/${number}`)).toMatchObject({ mergeable: null, mergeable_state: 'unknown' });
  const { mergeable, base } = await tried(number);
  expect(mergeable).toBe(true);
  await hub.conflict('ada', number);
  expect(await api(`GET /pulls/${number}`)).toMatchObject({ mergeable: null, base: { sha: base.sha } });
  expect(await tried(number)).toMatchObject({ mergeable: false, mergeable_state: 'dirty' });
  expect((await hub.pull(number)).conflicts).toEqual(['clash.txt']);
  await expect(hub.merge('ada', number)).rejects.toThrow('has merge conflicts');
});

test('a merge joins changes to one file, and closes the issue that it names', async () => {
  await hub.commit('ada', 'main', 'both.txt', 'a\nb\nc\nd\ne\n');
  const { number, sha: head } = await open('both', { content: 'A\nb\nc\nd\ne\n', draft: true, body: 'Fixes #1' });
  await hub.commit('ada', 'main', 'both.txt', 'a\nb\nc\nd\nE\n');
  await expect(hub.merge('ada', number)).rejects.toThrow('still a draft');
  await hub.ready('ben', number);
  await expect(hub.merge('gus', number)).rejects.toThrow('gus may not write');
  const { sha } = await hub.merge('ada', number);
  expect(await file('both.txt', 'main')).toBe('A\nb\nc\nd\nE\n');
  expect((await api('GET /branches/main')).commit).toMatchObject({ sha, parents: [{}, { sha: head }] });
  expect(await api(`GET /pulls/${number}`)).toMatchObject({ state: 'closed', merged: true, merge_commit_sha: sha });
  expect((await hub.issue(1)).state).toBe('closed');
  await expect(hub.reopen('ada', number)).rejects.toThrow('cannot be reopened');
});

test("a fork's head is no branch of the repo, but can be fetched", async () => {
  const { number, sha } = await open('forked', { user: 'gus', fork: true });
  expect((await api(`GET /pulls/${number}`)).head).toMatchObject({
    label: 'gus:forked',
    repo: { full_name: 'gus/shop' },
  });
  const { token } = await octokit.auth({ type: 'installation' });
  const remote = `${github.origin.replace('//', `//x:${token}@`)}/github/acme/shop`;
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null' };
  const { stdout } = await promisify(execFile)('git', ['ls-remote', remote], { env, cwd: dir });
  expect(stdout.split('\n').filter((line) => line.startsWith(sha))).toEqual([`${sha}\trefs/pull/${number}/head`]);
});

test('a comment needs a line of the diff, follows it, and is outdated once it changes', async () => {
  const { number } = await open('lines');
  const on = (line) => ({ path: 'lines.txt', line, body: 'Why?' });
  await expect(hub.review('ada', number, { comments: [on(3)] })).rejects.toThrow('not part of the diff');
  await expect(hub.review('ben', number, { state: 'approved' })).rejects.toThrow('your own pull request');
  const { comments } = await hub.review('ada', number, { comments: [on(1), on(2)] });
  const answer = (id) => api(`POST /pulls/${number}/comments/${id}/replies`, { body: 'Because' });
  await expect(answer((await answer(comments[0])).id)).rejects.toMatchObject({ status: 422 });
  await hub.commit('ben', 'lines', 'lines.txt', 'zero\none\n2\n');
  expect(await api(`GET /pulls/${number}/comments`)).toMatchObject([
    { line: 2, original_line: 1 },
    { line: null, original_line: 2 },
    { line: 2, in_reply_to_id: comments[0] },
  ]);
});

test("the repo's check can be held and failed, and its log is behind a redirect", async () => {
  await hub.ci('hold');
  const { number, sha } = await open('red');
  const [{ id, ...held }] = (await api(`GET /commits/${sha}/check-runs`)).check_runs;
  expect(held).toMatchObject({ status: 'in_progress', app: { slug: 'github-actions' } });
  await expect(api(`GET /actions/jobs/${id}/logs`)).rejects.toMatchObject({ status: 404 });
  await hub.ci('fail', 'not ok 1');
  expect(await api(`GET /actions/jobs/${id}/logs`)).toMatch(/Z not ok 1\n.*Z ##\[error\]/);
  expect((await tried(number)).mergeable_state).toBe('unstable');
  await expect(api(`PATCH /check-runs/${id}`, { conclusion: 'success' })).rejects.toMatchObject({ status: 403 });
  await hub.check(sha, { conclusion: 'success' });
  expect((await api(`GET /commits/${sha}/check-runs`)).check_runs).toMatchObject([{ conclusion: 'success' }]);
  expect((await tried(number)).mergeable_state).toBe('clean');
  expect(await api(`GET /commits/${sha}/status`)).toMatchObject({ state: 'pending', total_count: 0 });
  await hub.ci('pass');
});

test('a check run needs a real commit, and a conclusion to be complete', async () => {
  const head_sha = (await api('GET /branches/main')).commit.sha;
  for (const wrong of [
    { head_sha: 'main' },
    { head_sha: '1'.repeat(40) },
    { status: 'completed' },
    { output: { title: 'Only' } },
  ]) {
    await expect(api('POST /check-runs', { name: 'Verdict', head_sha, ...wrong })).rejects.toMatchObject({
      status: 422,
    });
  }
});

test('a state from before reviews and checks opens, and its pull request can be merged', async () => {
  const { number, sha } = await open('old');
  await github.stop();
  const path = join(dir, 'state.json');
  const later = /^(version|statuses|ci|checkRuns|reviews|reviewComments|syncedBaseSha|size|closedAt|event)$/;
  writeFileSync(
    path,
    JSON.stringify(JSON.parse(readFileSync(path, 'utf8'), (key, value) => (later.test(key) ? undefined : value))),
  );
  await start();
  expect(await tried(number)).toMatchObject({ additions: 2, mergeable_state: 'clean' });
  expect(await api(`GET /commits/${sha}/statuses`)).toEqual([]);
  await hub.merge('ada', number, 'squash');
  expect(await file('old.txt', 'main')).toBe('one\ntwo\n');
});
