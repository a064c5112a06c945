import { mkdtempSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from '@jest/globals';
import { Shelf } from './shelf.js';

const scratch = mkdtempSync(join(tmpdir(), 'shelf-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const inMinutes = (minutes) => new Date(Date.now() + minutes * 60_000);

async function aShelf() {
  const home = mkdtempSync(join(scratch, 'home-'));
  const [shelf, folder] = [new Shelf(home), join(home, 'computers', '.prepared')];
  const put = (project, key, content, mayKeep = true) =>
    shelf.put(project, key, typeof content === 'string' ? Readable.from([content]) : content, async () => mayKeep);
  async function read(project, key) {
    let content;
    await shelf.read(project, key, async (archive) => void (content = await text(archive)));
    return content;
  }
  await put('shop', 'one', 'first');
  return { shelf, folder, put, read, files: () => readdirSync(folder) };
}

test('a project has its latest home, under its own key, and never that of another project', async () => {
  const { shelf, put, read } = await aShelf();
  expect([await read('shop', 'one'), await read('shop', 'two'), await read('site', 'one')]).toEqual([
    'first',
    undefined,
    undefined,
  ]);
  await put('site', 'one', 'theirs');
  await put('shop', 'two', 'second');
  expect([await read('shop', 'one'), await read('shop', 'two')]).toEqual([undefined, 'second']);
  await shelf.clear('shop');
  expect(shelf.projects()).toEqual(['site']);
});

test('a copy that fails or is turned down leaves nothing, and the last home stays', async () => {
  const { put, read, files } = await aShelf();
  async function* failing() {
    yield 'half';
    throw new Error('No space left');
  }
  await expect(put('shop', 'two', failing())).rejects.toThrow('No space left');
  expect(await put('shop', 'two', 'touched', false)).toBe(false);
  expect(files()).toHaveLength(1);
  expect(await read('shop', 'one')).toBe('first');
});

test('a home that was cut short is not given out', async () => {
  const { folder, read, files } = await aShelf();
  truncateSync(join(folder, files()[0]), 2);
  expect(await read('shop', 'one')).toBeUndefined();
});

test("a killed process's draft is never given out and soon goes, and a home goes after a day", async () => {
  const { shelf, folder, read, files } = await aShelf();
  writeFileSync(join(folder, 'shop.two.draft'), 'half');
  expect(await read('shop', 'two')).toBeUndefined();
  const left = [];
  for (const minutes of [-10, 10, 25 * 60]) left.push(await shelf.sweep(inMinutes(minutes)).then(() => files().length));
  expect(left).toEqual([2, 1, 0]);
});
