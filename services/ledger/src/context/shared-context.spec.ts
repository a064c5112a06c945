import { expect, test } from '@jest/globals';
import { CONTEXT_LIMITS, ContextPath, RecordContextFile, RemoveContextFile } from '#contracts';
import { sharedContext } from './shared-context.js';

const version = { text: 'shop.text', at: '2026-01-01T00:00:00.000Z', author: 'engineer' };
const write = (fileId, basedOn = 0) => new RecordContextFile('shop', { ...version, fileId, basedOn });
const remove = (fileId, basedOn) => new RemoveContextFile('shop', { fileId, basedOn });
const after = (...commands) =>
  commands.reduce((state, one) => sharedContext.decide(state, one).reduce(sharedContext.evolve, state), undefined);

test('nobody replaces or deletes words that they have not read', () => {
  expect(() => after(write('a'), write('a'))).toThrow('Read it first');
  expect(() => after(write('a'), write('a', 1), write('a', 1))).toThrow('has changed');
  expect(() => after(write('a'), write('a', 1), remove('a', 1))).toThrow('has changed');
  expect(() => after(write('a'), remove('a', 1), write('a', 1))).toThrow('has been deleted');
  expect(() => after(write('a'), remove('a', 1), write('a'), write('a', 1))).toThrow('has changed');
  expect(() => after(remove('a', 0))).toThrow('no such file');
});

test('a full context takes no new file, but its files still change', () => {
  const full = Array.from({ length: CONTEXT_LIMITS.files }, (_, index) => write(`file-${index}`));
  expect(() => after(...full, write('more'))).toThrow('can keep 200 files');
  expect(after(...full, write('file-0', 1)).files[0]).toMatchObject({ fileId: 'file-0', version: 201 });
});

test('a path is relative, plain and Markdown', () => {
  const good = ['notes.md', 'plans/v1.2/dark mode.md', 'docs/größe.md'];
  const bad = ['', '/a.md', '../a.md', 'a/../b.md', 'a//b.md', '.md', 'a\\b.md', 'a.md\n', 'a\u202e.md', 'a.html'];
  expect([...good, ...bad].filter((path) => ContextPath.safeParse(path).success)).toEqual(good);
});
