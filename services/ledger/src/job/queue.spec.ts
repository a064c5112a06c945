import { expect, test } from '@jest/globals';
import { RankTask, ReleasePlace, RequestPlace, SetPlaces } from '#contracts';
import { scenario } from '#eventing';
import { queue } from './queue.js';

const { given } = scenario(queue);
const ask = (runId, fields = {}) =>
  new RequestPlace('shop', { runId, taskId: 't', places: 2, resumed: false, ...fields });
const release = (runId) => new ReleasePlace('shop', { runId });
const full = given().after(ask('a'), ask('b'), ask('c'), ask('d'));

test('only as many work as there are places', () => expect(full.state.holding).toEqual(['a', 'b']));
test('a freed place goes to the oldest', () => expect(full.after(release('a')).state.holding).toEqual(['b', 'c']));

test('jobs that resume go first, in their own order', () => {
  const { state } = full.after(ask('x', { resumed: true }), ask('y', { resumed: true }), release('a'), release('b'));
  expect(state.holding).toEqual(['x', 'y']);
});

test('one that leaves the queue frees no place', () =>
  expect(full.after(release('c')).state).toMatchObject({ holding: ['a', 'b'], waiting: [{ runId: 'd' }] }));

test('more places let more in', () => expect(full.after(ask('e', { places: 4 })).state.holding).toHaveLength(4));
test('fewer places take none away, and let none in', () =>
  expect(full.after(ask('e', { places: 1 }), release('a')).state.holding).toEqual(['b']));
test('asking twice changes nothing', () => full.when(ask('c')).thenNothing());
test('releasing twice changes nothing', () => full.after(release('a')).when(release('a')).thenNothing());

const rank = (taskId, priority?) => new RankTask('shop', { taskId, priority });
const line = full.after(ask('e', { taskId: 'e' }), ask('f', { taskId: 'f' }), ask('x', { resumed: true }));
const order = ({ state }) => state.waiting.map(({ runId }) => runId).join('');

test('the task put first most recently goes first', () =>
  expect(order(line.after(rank('e', 1), rank('f', 2)))).toBe('fexcd'));
test('it takes the next free place, and nobody else loses theirs', () =>
  expect(line.after(rank('f', 1), release('a')).state.holding).toEqual(['b', 'f']));
test('its later jobs go first too', () =>
  expect(order(full.after(rank('g', 1), ask('g', { taskId: 'g' })))).toBe('gcd'));
test('without its priority it is back where it was', () =>
  expect(order(line.after(rank('f', 1), rank('f')))).toBe('xcdef'));
test('a raised limit lets jobs in at once, and one that resumes does not lower it again', () => {
  const { state } = full.after(new SetPlaces('shop', { places: 3 }), ask('x', { resumed: true }));
  expect(state).toMatchObject({ places: 3, holding: ['a', 'b', 'c'] });
});
