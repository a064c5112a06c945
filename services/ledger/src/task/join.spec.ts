import { expect, test } from '@jest/globals';
import { join } from './join.js';

const [first, second] = ['1.1', '2.2'].map((ts) => ({ channel: 'shop', ts }));
const ben = { personId: 'ben', thread: second };
const task = { number: 1, status: 'in_progress', requester: 'ada', thread: first };

test('each person follows once in each thread, and the requester not under their own card', () => {
  const elsewhere = { personId: 'ada', thread: second };
  expect(join(task, [ben, ben, elsewhere]).map(({ data }) => data)).toEqual([ben, elsewhere]);
  expect(join({ ...task, followers: [ben] }, [ben, { personId: 'ada', thread: first }])).toEqual([]);
});

test.each(['done', 'merged', 'abandoned'])('a task that is %s covers nothing new', (status) =>
  expect(() => join({ ...task, status }, [ben])).toThrow(`is ${status}`),
);
