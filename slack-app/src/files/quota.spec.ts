import { expect, test } from '@jest/globals';
import { roomFor } from './quota.js';

const MB = 1024 * 1024;
const now = new Date('2030-01-10T12:00:00Z');
const copy = (name, megabytes, day) => ({ name, bytes: megabytes * MB, storedAt: `2030-01-${day}T00:00:00Z` });

test('a file that fits drops nothing', () => {
  expect(roomFor(10 * MB, [copy('old', 490, '01')], now)).toEqual([]);
});

test('the oldest copies make room, and no more than must', () => {
  const held = [copy('c', 480, '03'), copy('a', 6, '01'), copy('b', 14, '02')];
  expect(roomFor(10 * MB, held, now)).toEqual(['a', 'b']);
});

test("the last day's copies stay, so the new file is refused", () => {
  expect(roomFor(10 * MB, [copy('old', 5, '01'), copy('young', 495, '10')], now)).toBeUndefined();
});
