import { expect, test } from '@jest/globals';
import { FewAtOnce } from './few-at-once.js';

test('work waits for a place, shares it with its like, and frees it when it fails', async () => {
  const [line, begun, ends] = [new FewAtOnce(2), [], {}];
  const run = (key, name) =>
    line.run(key, () => new Promise((resolve, reject) => void (begun.push(name), (ends[name] = { resolve, reject }))));
  const [first, , ...waiting] = [run('a', 'first'), run('b', 'second'), run('a', 'replaced'), run('a', 'last')];
  expect(begun).toEqual(['first', 'second']);
  ends.first.reject(new Error('Broken'));
  await expect(first).rejects.toThrow('Broken');
  expect(begun).toEqual(['first', 'second', 'last']);
  ends.last.resolve('done');
  expect(await Promise.all(waiting)).toEqual(['done', 'done']);
});
