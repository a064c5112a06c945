import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { MintRepoToken, PackCommit, ResolveRef } from '#contracts';
import { Blobs, Bus } from '#eventing';
import { Settings } from '#platform';
import { startGitGateway } from '../../../../test/support/git-gateway.js';
import { MirrorNews } from './mirror-news.js';
import { Mirrors } from './mirrors.js';
import { FLUSH, packet } from './packets.js';

let world, source;
beforeAll(async () => {
  world = await startGitGateway();
  source = await world.folderFor(await world.startTurn());
  await source.git('init', '--quiet', '--initial-branch=trunk');
  const commit = (n) => `commit refs/heads/trunk\nmark :${n}\ncommitter A <a@example.com> ${n} +0000\ndata 0\n`;
  const tagged = (_, index) => `${commit(index + 1)}reset refs/tags/v${index + 1}\nfrom :${index + 1}\n\n`;
  const input = Array.from({ length: 60 }, tagged).join('');
  execFileSync('git', ['fast-import', '--quiet'], { cwd: source.dir, input });
  await world.github.control('/repos', { repo: 'acme/tags', from: source.dir });
});
afterAll(() => world?.stop());

const newFolder = async (fields) => world.folderFor(await world.startTurn(fields));
const call = (turn, path, { headers, ...init } = {}) =>
  fetch(world.urlOf(path), { method: 'POST', headers: { 'x-turn': turn.id, ...headers }, ...init });

test.each(['0', '2'])('protocol %s clones sixty tags and the default branch, twice at once', async (version) => {
  for (const { git } of await Promise.all(
    ['acme/tags', 'acme/tags.git'].map(async (repo) => {
      const folder = await newFolder();
      await folder.git('-c', `protocol.version=${version}`, 'clone', world.urlOf(repo), '.');
      return folder;
    }),
  )) {
    expect((await git('tag')).split('\n')).toHaveLength(60);
    expect(await git('branch', '--show-current')).toBe('trunk');
  }
});

test.each(['0', '2'])('protocol %s fetches one commit by its id, shallowly', async (version) => {
  const older = await world.commitOnGitHub('main');
  await world.commitOnGitHub('main');
  const { git } = await newFolder();
  await git('init', '--quiet');
  await git('-c', `protocol.version=${version}`, 'fetch', '--depth=1', world.urlOf(), older);
  expect(await git('rev-list', 'FETCH_HEAD')).toBe(older);
});

test('a lock left by a killed fetch does not stop the next, and no token is on disk', async () => {
  const { git } = await world.clone();
  await writeFile(join(world.home, 'git/mirrors/acme/shop.git/refs/heads/main.lock'), '');
  const sha = await world.commitOnGitHub('main');
  await git('pull', '--quiet');
  expect(await git('rev-parse', 'HEAD')).toBe(sha);

  const { token } = await world.send(new MintRepoToken({ repo: 'acme/shop', write: false }));
  const search = ['-rE', `${token}|Authorization`, join(world.home, 'git')];
  expect(() => execFileSync('grep', search)).toThrow(expect.objectContaining({ status: 1 }));
});

test('an outage is reported rather than hidden behind a stale mirror', async () => {
  const { tryGit } = await world.clone();
  await world.github.control('/faults', { fault: 500, path: '/info/refs', count: 2 });
  expect((await tryGit('fetch')).stderr).toContain('remote: GitHub or the gateway failed to answer');
  expect((await tryGit('fetch')).ok).toBe(true);
});

test("a mirror is fetched again once another copy's has seen more", async () => {
  const settings = new Settings({ ADJUTANT_HOME: join(world.home, 'other-copy') });
  const [here, there] = [world.get(Mirrors), new Mirrors(settings, world.get(Bus), world.get(MirrorNews))];
  await here.refresh('acme/shop');
  await world.github.control('/commits', { user: 'ben', repo: 'acme/shop', branch: 'main', path: 'NEW', content: '1' });
  const { refs } = await there.refresh('acme/shop');
  expect((await here.open('acme/shop')).refs).toEqual(refs);
});

test("a service's source is all of its default branch, whatever a tag is called or an archive leaves out", async () => {
  const repo = 'acme/api';
  const { dir, git, commit } = await newFolder();
  await git('init', '--quiet', '--initial-branch=main');
  await git('tag', 'main', await commit());
  const head = await commit({ '.gitattributes': 'tsconfig.json export-ignore\n', 'tsconfig.json': '{}' });
  await world.github.control('/repos', { repo, from: dir });

  expect(await world.send(new ResolveRef({ source: { repo }, personId: 'ada' }))).toBe(head);
  await world.send(new PackCommit({ repo, sha: head, blob: 'shop/source' }));
  const input = await buffer(await world.get(Blobs).get('shop/source'));
  expect(execFileSync('tar', ['-t'], { input }).toString()).toContain('tsconfig.json');
});

test('git prints why a clone is refused', async () => {
  const refusal = async (folder, repo) => (await folder.tryGit('clone', world.urlOf(repo), '.')).stderr;
  const coordinator = await newFolder({ agent: { kind: 'coordinator', projectId: 'shop' } });
  expect(await refusal(coordinator)).toContain('A coordinator has no git');
  expect(await refusal(await newFolder({ requester: 'new' }))).toContain('needs a GitHub sign-in');
  expect(await refusal(await newFolder(), 'acme/gone')).toContain('acme/gone does not exist');
  const engineer = await world.folderFor((await world.startJob()).turn);
  expect(await refusal(engineer, 'acme/tags')).toContain("only its task's repo, acme/shop");
});

test('access is checked on the request for objects too', async () => {
  const body = Buffer.concat([packet(`want ${await source.git('rev-parse', 'HEAD')}\n`), FLUSH, packet('done\n')]);
  const answerTo = async (turn) => (await call(turn, 'acme/tags/git-upload-pack', { body })).text();
  expect(await answerTo(source.turn)).toContain('PACK');
  expect(await answerTo((await world.startJob()).turn)).toMatch(/^....ERR This job may use only/);
});

test('LFS, files of the mirror and unreadable bodies are refused with the reason', async () => {
  const text = async (path, init) => (await call(source.turn, `acme/shop.git/${path}`, init)).text();
  const gzip = { headers: { 'content-encoding': 'gzip' }, body: 'not gzip' };
  expect(JSON.parse(await text('info/lfs/objects/batch', { body: '{}' })).message).toContain('LFS is not supported');
  expect(await text('config', { method: 'GET' })).toContain('smart protocol');
  expect(await text('git-upload-pack', gzip)).toContain('not valid gzip');
  expect(await text('git-receive-pack', gzip)).toContain('must not have a content encoding');
  expect(await text('git-receive-pack', { body: 'junk' })).toContain('not a push that can be read');
});
