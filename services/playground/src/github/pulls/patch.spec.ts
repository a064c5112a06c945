import { expect, test } from '@jest/globals';
import { lineAfter, placeIn } from './patch.js';

const patch = ['@@ -1,2 +1,2 @@', ' one', '-two', '+2', '@@ -9 +9,2 @@', ' nine', '+ten'].join('\n');

test('a line is found on its own side, with its hunk down to it', () => {
  expect(placeIn(patch, 'LEFT', 2)).toEqual({ position: 2, hunk: '@@ -1,2 +1,2 @@\n one\n-two' });
  expect(placeIn(patch, 'RIGHT', 10)).toEqual({ position: 6, hunk: '@@ -9 +9,2 @@\n nine\n+ten' });
  expect([placeIn(patch, 'RIGHT', 5), placeIn(patch, 'LEFT', 10), placeIn('', 'RIGHT', 1)]).toEqual(
    Array(3).fill(undefined),
  );
});

test.each([
  ['@@ -0,0 +1,2 @@', 7],
  ['@@ -4,0 +5 @@', 6],
  ['@@ -5,0 +6 @@', 5],
  ['@@ -2,2 +1,0 @@', 3],
  ['@@ -5 +5 @@', undefined],
  ['@@ -1,0 +2 @@\n+new\n@@ -4,2 +5 @@', undefined],
])('after %j line 5 is %s', (patch, line) => expect(lineAfter(patch, 5)).toBe(line));
