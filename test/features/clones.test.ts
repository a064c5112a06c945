import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { CreateProject, DeleteProject, ResolveRef } from '#contracts';
import { leftOutIn } from '#worker-protocol';
import { startGitGateway } from '../support/git-gateway.js';
import { until } from '../support/until.js';
import { runStep } from '../../worker/src/turn/setup.js';
import { setupSteps } from '../../services/gateway/src/briefs/setup-steps.js';

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12\n`;

let world, head;

/** Makes a repo on GitHub. `submodules` gives each path its URL, its commit and any further setting. */
async function publish(repo, submodules = {}, { files = {}, ...access } = {}) {
  const { dir, git, write } = await world.folderFor({ id: 'none' });
  const entries = Object.entries(submodules);
  const sections = entries.map(
    ([path, [url, , more = '']]) => `[submodule "${path}"]\npath = ${path}\nurl = ${url}\n${more}\n`,
  );
  await git('init', '--quiet', '--initial-branch=main');
  await write({ name: repo, '.gitmodules': sections.join(''), ...files });
  for (const [path, [, sha]] of entries) await git('update-index', '--add', '--cacheinfo', `160000,${sha},${path}`);
  await git('commit', '--quiet', '-m', 'Begin');
  await world.github.control('/repos', { repo, from: dir });
  await world.github.control('/access', { repo, ...access });
  return git('rev-parse', 'HEAD');
}

beforeAll(async () => {
  world = await startGitGateway();
  const icons = await publish('acme/icons');
  const ui = await publish('acme/ui', { icons: ['../icons.git', icons] });
  const behind = await publish('acme/behind');
  const vault = await publish('acme/vault', { behind: ['../behind', behind] }, { hiddenFrom: ['ada'] });
  const open = await publish('others/open', {}, { isPublic: true, lacksApp: true });
  const docs = await publish('acme/docs');
  // Reached by its own address, the local GitHub is just another host.
  const foreign = world.github.environment.ADJUTANT_GITHUB_URL;
  const submodules = {
    'a-vault': ['https://github.com/acme/vault', vault],
    'foreign-open': [`${foreign}/others/open`, open],
    'foreign-private': [`${foreign}/acme/docs`, docs],
    'foreign-ssh': [`ssh://git@${new URL(foreign).host}/acme/docs`, docs],
    'my docs': ['../docs', docs],
    off: ['../docs', docs, 'update = none'],
    open: ['https://github.com/others/open.git', open],
    'vendor/ui': ['git@github.com:acme/ui.git', ui],
  };
  const files = { '.gitattributes': '*.psd filter=lfs\n', 'a.psd': POINTER, 'b.psd': POINTER };
  head = await publish('acme/shop', submodules, { files });
});
afterAll(() => world?.stop());

/** Runs a job's set-up steps as its worker does, and gives what they say is left out. */
async function setUp(task, { dir, turn }, job = {}) {
  const settings = [
    ...['https://github.com/', 'git@github.com:'].map((prefix) => [`url.${world.urlOf('')}.insteadOf`, prefix]),
    [`http.${world.urlOf('')}.extraHeader`, `x-turn: ${turn.id}`],
  ];
  const env = {
    ...{ PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_TERMINAL_PROMPT: '0' },
    GIT_CONFIG_PARAMETERS: settings.map(([name, value]) => `'${name}'='${value}'`).join(' '),
  };
  const leftOut = [];
  for (const { command } of setupSteps(task, job, { commands: {} })) {
    const ran = await runStep(command, { cwd: dir, env, limitSeconds: 110, signal: new AbortController().signal });
    expect(ran).toEqual({ output: expect.any(String) });
    leftOut.push(...leftOutIn(ran.output));
  }
  return leftOut;
}

test.each(['engineer', 'verifier'])(
  "the %s's clone has what its member may read, and says what it lacks",
  async (kind) => {
    const { task, turn } = await world.startJob(kind);
    const folder = await world.folderFor(turn);
    expect(await setUp(task, folder, kind === 'verifier' ? { sha: head } : {})).toEqual([
      expect.stringMatching(/Git LFS is not supported.*: a\.psd \(2 in all\)/),
      'Left out: the submodule a-vault. The GitHub account ada has no access to acme/vault.',
      expect.stringMatching(/the submodule foreign-private\. could not read Username/),
      "Left out: the submodule foreign-ssh. transport 'ssh' not allowed",
      'Left out: the submodule off. Its update is turned off.',
    ]);
    const filled = ['foreign-open', 'my docs', 'open', 'vendor/ui', 'vendor/ui/icons'];
    const names = await Promise.all(filled.map((path) => readFile(join(folder.dir, path, 'name'), 'utf8')));
    expect(names).toEqual(['others/open', 'acme/docs', 'others/open', 'acme/ui', 'acme/icons']);
    expect(existsSync(join(folder.dir, 'a-vault/name'))).toBe(false);
    expect(await folder.git('status', '--porcelain')).toBe('');
  },
);

test('a job reads no repo that only a hidden one includes, and pushes to no submodule', async () => {
  const { git, tryGit } = await world.clone((await world.startJob()).turn);
  expect((await tryGit('ls-remote', world.urlOf('acme/behind'))).stderr).toContain("only its task's repo");
  expect(await git('ls-remote', world.urlOf('acme/ui'))).toContain('refs/heads/main');
  expect((await tryGit('push', world.urlOf('acme/ui'), 'HEAD:x')).stderr).toContain("only its task's repo");
});

test("a submodule counts once the task's branch has it on GitHub, and a fix round keeps unpushed work", async () => {
  const { task, turn } = await world.startJob();
  const folder = await world.folderFor(turn);
  const { git, tryGit, commit } = folder;
  await setUp(task, folder);
  await git('config', '--file=.gitmodules', 'submodule.off.url', '../behind');
  const sha = await commit({});
  const read = () => tryGit('ls-remote', world.urlOf('acme/behind'));
  expect((await read()).ok).toBe(false);

  await setUp(task, folder);
  const pushing = tryGit('push', world.urlOf(), 'HEAD');
  await world.answer(await world.pendingCard(turn));
  await pushing;
  expect(await git('ls-remote', world.urlOf(), task.branch)).toContain(sha);
  expect((await read()).ok).toBe(true);
});

test("a deleted project's mirrors go, but for one that another project has", async () => {
  const mirrors = () => readdirSync(join(world.home, 'git/mirrors/acme')).sort();
  await world.send(
    new CreateProject('docs', { workspaceId: 'acme', name: 'docs', repo: 'acme/docs', createdBy: 'ada' }),
  );
  await world.send(new ResolveRef({ source: { repo: 'acme/icons' }, personId: 'ada', projectId: 'docs' }));
  expect(mirrors()).toEqual(['behind.git', 'docs.git', 'icons.git', 'shop.git', 'ui.git']);

  const remove = async (projectId) => {
    await world.send(new DeleteProject({ projectId, by: 'ada' }));
    await until('the clearing up', () => !existsSync(join(world.home, 'git/borrowed', projectId)));
  };
  await remove('shop');
  expect(mirrors()).toEqual(['docs.git', 'icons.git']);
  await remove('docs');
  expect(mirrors()).toEqual([]);
});
