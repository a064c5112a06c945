import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { afterAll, expect, test } from '@jest/globals';
import { writeBackup } from './backup-file.js';
import { archiveHome, isAmongData, unpackHome } from './home-files.js';

const scratch = mkdtempSync(join(tmpdir(), 'backup-'));
// Node cannot remove what is nested this deep.
afterAll(() => void execFileSync('rm', ['-rf', scratch]));

function folder(path: string) {
  mkdirSync(join(scratch, path), { recursive: true });
  return join(scratch, path);
}

test('folders that are nested too deep to unpack do not stop a restore', async () => {
  const agents = folder('deep/computers/one/home');
  execFileSync('mkdir', ['-p', `${'d'.repeat(200)}/`.repeat(22)], { cwd: agents });
  writeFileSync(join(agents, 'note'), 'kept');
  const warnings: string[] = [];
  const warn = (line: string) => void warnings.push(line);
  await unpackHome(folder('copy'), Readable.from(archiveHome(folder('deep'), warn)), warn);
  expect(readFileSync(join(scratch, 'copy/computers/one/home/note'), 'utf8')).toBe('kept');
  expect(warnings).toEqual([expect.stringContaining('too long to restore')]);
  await expect(unpackHome(folder('copy'), Readable.from(['words'.repeat(1000)]), warn)).rejects.toThrow('tar');
});

test('a key that is only a link is named', async () => {
  writeFileSync(join(scratch, 'shared.key'), 'key');
  symlinkSync(join(scratch, 'shared.key'), join(folder('linked'), 'secret.key'));
  const warnings: string[] = [];
  await buffer(archiveHome(folder('linked'), (line) => warnings.push(line)));
  expect(warnings).toEqual([expect.stringContaining('secret.key is a link')]);
});

test('a backup may lie beside the data, and not among it', () => {
  const home = folder('home');
  symlinkSync(folder('home/computers/one/home'), join(scratch, 'shortcut'));
  const files = ['home/secret.key', 'shortcut/a.tar', 'home/a.tar', 'a.tar'];
  expect(files.map((file) => isAmongData(home, join(scratch, file)))).toEqual([true, true, false, false]);
});

test('an interrupted backup leaves no draft', async () => {
  const stop = new AbortController();
  async function* parts() {
    yield { name: 'first', content: Readable.from([Buffer.alloc(100)]) };
    stop.abort(new Error('stopped by SIGINT'));
    await new Promise(() => undefined);
  }
  await expect(writeBackup(join(folder('out'), 'a.tar'), parts(), stop.signal)).rejects.toThrow('stopped by SIGINT');
  expect(readdirSync(folder('out'))).toEqual([]);
});
