import { mkdir, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { findProgram, type Recipe } from './program.js';

let folder: string;
let cache: string;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'adjutant programs '));
  cache = join(folder, 'cache');
  jest.spyOn(process.stderr, 'write').mockReturnValue(true);
});

afterEach(async () => {
  jest.restoreAllMocks();
  await rm(folder, { recursive: true });
});

async function install(root: string, version: string) {
  await mkdir(root, { recursive: true });
  await writeFile(join(root, 'tool'), `#!/bin/sh\necho ${version}\n`, { mode: 0o755 });
}

const recipe = (unpack: Recipe['unpack'] = (_apt, root) => install(root, 'new')) => ({
  name: 'tool',
  title: 'a new tool',
  installed: () => [join(folder, 'tool')],
  unpacked: (root: string) => [join(root, 'tool')],
  fits: (version: string) => version === 'new',
  unpack: jest.fn(unpack),
  advice: 'Run `apt-get install tool`.',
});

test('an installed program is taken when it fits, and passed over when it is too old', async () => {
  await install(folder, 'new');
  expect((await findProgram(recipe(), cache)).path).toBe(join(folder, 'tool'));
  await install(folder, 'old');
  expect((await findProgram(recipe(), cache)).path).toBe(join(cache, 'tool/tool'));
});

test("runs at the same time fetch once, and clear away an interrupted one's draft", async () => {
  await install(join(cache, 'tool.draft-interrupted'), 'half');
  const tool = recipe();
  await Promise.all([findProgram(tool, cache), findProgram(tool, cache), findProgram(tool, cache)]);
  expect(tool.unpack).toHaveBeenCalledTimes(1);
  expect((await readdir(cache)).sort()).toEqual(['tool', 'tool.lock']);
});

test('a failed fetch gives the cause and the install command, and keeps nothing', async () => {
  const failing = recipe(async (_apt, root) => {
    await install(root, 'new');
    throw new Error('no network');
  });
  await expect(findProgram(failing, cache)).rejects.toThrow(
    'a new tool is missing, and fetching it failed (no network). Run `apt-get install tool`.',
  );
  expect(await readdir(cache)).toEqual(['tool.lock']);
});
