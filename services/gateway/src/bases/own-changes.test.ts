import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { createRepository, readRefs } from '../git/repository.js';
import { ownChanges } from './own-changes.js';

const dir = mkdtempSync(join(tmpdir(), 'own-'));
afterAll(() => rmSync(dir, { recursive: true }));

const commit = (branch, parents, files) =>
  [
    `commit refs/heads/${branch}\ncommitter A <a@example.com> 1 +0000\ndata 0\n`,
    ...parents.map((parent, at) => `${at ? 'merge' : 'from'} refs/heads/${parent}\n`),
    'deleteall\n',
    ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`),
  ].join('');

test('work that several branches share is not the work of their join, unless the join drops it', async () => {
  const root = { app: 'root', shared: 'root', edited: 'root', deleted: 'root' };
  const { deleted: _deleted, ...right } = { ...root, edited: 'right' };
  const all = { ...right, left: 'left', news: 'news' };
  const { shared: _shared, ...dropped } = { ...all, app: 'old' };
  const sides = ['left', 'right', 'main'];
  const input = [
    commit('old', [], { app: 'old' }),
    commit('main', ['old'], { app: 'old', news: 'news' }),
    commit('root', ['old'], root),
    commit('left', ['root'], { ...root, left: 'left' }),
    commit('right', ['root'], right),
    commit('whole', sides, { ...all, own: 'own' }),
    commit('dropped', sides, dropped),
  ].join('');
  await createRepository(dir);
  execFileSync('git', ['--git-dir', dir, 'fast-import', '--quiet'], { input });
  const refs = await readRefs(dir);
  const shaOf = (branch) => refs.get(`refs/heads/${branch}`);
  const pathsOf = async (tip) => Object.fromEntries((await ownChanges(dir, shaOf(tip), sides.map(shaOf))).paths);

  expect(await pathsOf('whole')).toEqual({ own: shaOf('left') });
  expect(await pathsOf('dropped')).toEqual({ app: shaOf('left'), shared: shaOf('left') });
});
