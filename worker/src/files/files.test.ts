import { execFileSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, readFile, rm, symlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { png } from '../../../test/support/files.js';
import { resultForModel } from '../tools/local-half.js';
import { sendFile } from '../tools/send-file.js';
import { imageIn } from './images.js';
import { caveatsOf } from './opening.js';
import { saveFiles } from './save-files.js';

let cwd;
beforeEach(async () => void (cwd = await mkdtemp(join(tmpdir(), 'adjutant-files-'))));
afterEach(() => rm(cwd, { recursive: true }));

const save = (names, fetchFile = async (_place) => Buffer.from('new')) =>
  saveFiles(
    names.map((name) => ({ name })),
    { cwd, turnId: 't' },
    fetchFile,
  );

test.each(['attachments', 'attachments/t', 'attachments/t/a.txt'])(
  'a link planted at %s is not followed',
  async (at) => {
    const elsewhere = join(cwd, 'elsewhere');
    await mkdir(elsewhere);
    await mkdir(dirname(join(cwd, at)), { recursive: true });
    await symlink(at.endsWith('.txt') ? join(elsewhere, 'victim') : elsewhere, join(cwd, at));
    await save(['a.txt']);
    expect(await readFile(join(cwd, 'attachments/t/a.txt'), 'utf8')).toBe('new');
    expect(await readdir(elsewhere)).toEqual([]);
  },
);

test('a file that cannot be fetched is told of, and the next is saved', async () => {
  const files = await save(['a', 'b'], async (place) => (place ? Buffer.from('b') : Promise.reject(new Error('gone'))));
  expect(caveatsOf(files)).toEqual([expect.stringMatching(/`a`.*gone/)]);
  expect(await readdir(join(cwd, 'attachments/t'))).toEqual(['b']);
});

test.each([
  ['.', 'not-a-file'],
  ['pipe', 'not-a-file'],
  ['absent', 'missing'],
  ['a\0b', 'unreadable'],
])('send_file of %j forwards the problem %s', async (path, problem) => {
  execFileSync('mkfifo', [join(cwd, 'pipe')]);
  const forward = async (part) => ({ ok: false, text: part.problem });
  expect((await sendFile({ path }, { cwd, forward })).text).toBe(problem);
});

test("a tool's images are given in the runtime's form", () => {
  const bytes = png();
  expect(resultForModel({ ok: true, text: 'Here', images: [imageIn(bytes)] }).binaryResultsForLlm).toEqual([
    { type: 'image', mimeType: 'image/png', data: bytes.toString('base64') },
  ]);
});
