import { expect, test } from '@jest/globals';
import { ReleasePlace, RequestPlace } from '#contracts';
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
