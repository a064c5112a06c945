import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { createRepository } from '../git/repository.js';
import { git } from '../git/run-git.js';
import { guidanceOf } from './guidance.js';
import { readPath } from './read-path.js';
import { searchTree } from './search-tree.js';
import { Tree } from './tree.js';

const FILES = {
  'CLAUDE.md': 'Prices are in cents.',
  'GEMINI.md': 'Dates are in UTC.',
  '.github/instructions/web/css.instructions.md': '---\napplyTo: "**/*.css"\n---\nUse rem.',
  '.github/instructions/README.md': 'About this folder.',
  'src/app.js': 'one\r\nconst needle = 2;\r\n',
  'src/*': 'needle in a star',
  '--output=x': 'a --flag needle',
  'long.txt': Array.from({ length: 1200 }, (_, index) => `row ${index + 1}\n`).join(''),
  'huge.txt': `start ${'x'.repeat(2_000_000)}\nlast`,
  'slow.txt': `${'a'.repeat(5000)}\n`,
  'logo.png': 'needle\0\0',
  'docs/long.md': `${'y'.repeat(20_000)}beyond`,
  'real/skills/deploy/SKILL.md': '---\nname: ship\ndescription: How to ship.\n---\nThe body.',
  'real/skills/broken/SKILL.md': '---\nname: [\n---\n',
};
const LINKS = { 'AGENTS.md': 'CLAUDE.md', alias: 'real', 'real/up': '../src', out: '../HEAD', root: '/', loop: 'loop' };

const dir = mkdtempSync(join(tmpdir(), 'repo-'));
let tree;
beforeAll(async () => {
  const rows = (mode, files) =>
    Object.entries(files).map(([path, text]) => `M ${mode} inline ${path}\ndata ${text.length}\n${text}\n`);
  const head = 'commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 0\n';
  const input = [head, ...rows(100644, FILES), ...rows(120000, LINKS), `M 160000 ${'a'.repeat(40)} vendor\n`].join('');
  await createRepository(dir);
  execFileSync('git', ['--git-dir', dir, 'fast-import', '--quiet'], { input });
  tree = new Tree(dir, (await git(dir, ['rev-parse', 'main'])).trim());
});
afterAll(() => rmSync(dir, { recursive: true }));

const read = (path, from = 1) => readPath(tree, path, from);
const search = (pattern, path = '', limits?) => searchTree(tree, { pattern, path }, limits);

test('a file is read in numbered pages from its first megabyte, and a folder is listed', async () => {
  expect(await read('./src//app.js')).toContain('\n1: one\n2: const needle = 2;\n</');
  expect(await read('long.txt')).toMatch(/\n500: row 500\n<.*\n.*500 of 1200. Go on from 501/);
  expect(await read('long.txt', 1001)).toMatch(/\n1200: row 1200\n<.*>$/);
  expect(await read('huge.txt')).toMatch(/\n1: start x{1,2000}[^x]*Only the first 1 MB/);
  expect(await read('')).toMatch(/\nalias \(symlink\)\n[^]*\nsrc\/\nvendor \(submodule\)/);
  expect(await read('alias/up/app.js')).toContain('source="src/app.js"');
  expect(await read('--output=x')).toContain('a --flag');
  await expect(read('long.txt', 1201)).rejects.toThrow('only 1200 lines');
  await expect(read('logo.png')).rejects.toThrow('binary');
});

test.each([
  ['../HEAD', 'outside the repo'],
  ['src/../../HEAD', 'outside the repo'],
  [join(dir, 'HEAD'), 'outside the repo'],
  ['out', 'outside the repo'],
  ['root/tmp', 'outside the repo'],
  ['loop', 'too many symlinks'],
  ['vendor', 'submodule'],
  ['vendor/file', 'submodule'],
  ['.git/config', 'not in the repo'],
  [':(top)src', 'not in the repo'],
  ['src/app.js/more', 'not in the repo'],
])('%s is refused by both tools', async (path, why) => {
  await expect(read(path)).rejects.toThrow(why);
  await expect(search('.', path)).rejects.toThrow(why);
});

test('a search gives at most 200 matches in text files, and takes no pattern or path for an option', async () => {
  const matches = async (...args) => (await search(...args)).split('\n').filter((row) => /^[^<]+:\d+:/.test(row));
  expect(await matches('need+le', 'alias/up')).toEqual(['src/*:1:needle in a star', 'src/app.js:2:const needle = 2;']);
  expect(await matches('needle', 'src/*')).toHaveLength(1);
  expect(await matches('needle')).toHaveLength(3);
  expect(await matches('--flag', '--output=x')).toEqual(['--output=x:1:a --flag needle']);
  expect(await search(`--open-files-in-pager=touch ${dir}/ran`)).toBe('Nothing matches.');
  expect(existsSync(join(dir, 'ran'))).toBe(false);
  expect(await matches('^row')).toHaveLength(200);
  expect(await search('^row')).toContain('the first 200 matches');
  expect((await search('^start')).length).toBeLessThan(500);
  await expect(search('(')).rejects.toThrow('The pattern is not valid');
});

test('a pattern that takes too much time or memory is ended', async () => {
  const slow = search('(a*)(a*)(a*)\\3\\2\\1[b-c]', 'slow.txt', { seconds: 1, mebibytes: 512 });
  await expect(slow).rejects.toThrow('too much time or memory');
  const large = search('((a{999}){999}){999}', 'slow.txt', { seconds: 10, mebibytes: 32 });
  await expect(large).rejects.toThrow('too much time or memory');
});

test('instructions and skills are gathered, and each skipped path is named with why', async () => {
  const instructions = ['docs/long.md', 'CLAUDE.md', 'gone.md', 'src', 'out'];
  const {
    paragraphs: [files, skills, skipped],
  } = await guidanceOf(tree, {
    instructions,
    skills: ['real/skills', 'alias/skills', 'long.txt', 'docs'],
  });
  expect(files.match(/Prices are in cents/g)).toHaveLength(1);
  expect(files).toMatch(/y{20000}\n<.*\nThat was its first 20000 bytes/);
  expect(skills.split('\n').slice(1)).toEqual([
    '- "broken", in "real/skills/broken/SKILL.md": ""',
    '- "ship", in "real/skills/deploy/SKILL.md": "How to ship."',
  ]);
  expect(skipped.split('\n').slice(1)).toEqual([
    `- instructions: "gone.md" is not in the repo at ${tree.sha.slice(0, 7)}.`,
    '- instructions: "src" is a folder, where a file belongs.',
    '- instructions: "out" goes through a symlink. Use the real path.',
    '- skills: "alias/skills" goes through a symlink. Use the real path.',
    '- skills: "long.txt" is a file, where a folder belongs.',
    '- skills: "docs" holds no skill, which is a folder with a SKILL.md.',
  ]);
});

test.each([
  ['engineer', ['CLAUDE.md', 'docs/long.md', 'GEMINI.md', '.github/instructions/web/css.instructions.md']],
  ['verifier', ['CLAUDE.md', 'docs/long.md', 'GEMINI.md', '.github/instructions/web/css.instructions.md']],
  ['coordinator', ['CLAUDE.md', 'docs/long.md']],
])('the %s gets the instruction files that are usual for it, each once', async (kind, paths) => {
  const { paragraphs, skipped } = await guidanceOf(tree, { instructions: ['docs/long.md'], skills: [] }, kind);
  expect([...paragraphs[0].matchAll(/ path="(.*)">/g)].map(([, path]) => path)).toEqual(paths);
  expect(skipped).toEqual([]);
});
