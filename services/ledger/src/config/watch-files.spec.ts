import { expect, test } from '@jest/globals';
import { FileWatch } from './watch-files.js';

function watchOf(count) {
  const projects = Array.from({ length: count }, (_, n) => ({ id: `p${n}`, repo: `acme/r${n}` }));
  const asked = [];
  const watch = new FileWatch({
    get: () => ({ current: async () => ({ findBy: async () => projects }) }),
    send: async ({ type, data }) => void (type.includes('head') && asked.push(data.repo)),
    texts: { put: async () => 'p.text' },
    store: { run: async () => {}, load: async () => undefined },
  });
  return async () => (await watch.poll(), asked.splice(0));
}

test('a poll asks GitHub about 25 projects at most, and each has its turn', async () => {
  const poll = watchOf(60);
  const rounds = [await poll(), await poll(), await poll()];
  expect(rounds.map(({ length }) => length)).toEqual([25, 25, 25]);
  expect(new Set(rounds.flat()).size).toBe(60);
});

test('a few projects are all looked at in every poll', async () => {
  const poll = watchOf(2);
  expect([await poll(), await poll()]).toEqual(Array(2).fill(['acme/r0', 'acme/r1']));
});
