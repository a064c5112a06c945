import { expect, test } from '@jest/globals';
import { fromWire, toWire } from './wire.js';

test.each([
  ['@Adjutant, see #shop', '<@adjutant>, see <#shop|shop>'],
  ['<!channel> & <@adjutant2>', '&lt;!channel&gt; &amp; &lt;@adjutant2&gt;'],
  ['me@adjutant.test `@adjutant` #1', 'me@adjutant.test `@adjutant` #1'],
])('%s is sent as %s', (typed, wire) => {
  expect(toWire(typed, ['adjutant'], ['shop'])).toBe(wire);
});

test('a typed entity comes back as typed', () => {
  expect(fromWire(toWire('&lt; <', [], []))).toBe('&lt; <');
});
