import { expect, test } from '@jest/globals';
import { parseAmount } from './amount.js';

test.each([
  ['1000000', 1e6],
  ['1,000,000', 1e6],
  ['1\u202f000\u202f000', 1e6],
  ['2m', 2e6],
  [' 2.5 M tokens ', 2.5e6],
  ['1.1k', 1100],
  ['500k', 5e5],
])('%s is understood', (typed, tokens) => expect(parseAmount(typed)).toEqual({ tokens }));

test.each([
  '1.000',
  '1,5m',
  '1.500k',
  '1,500k',
  '10,00',
  '0,500',
  '1,000 000',
  '2.5',
  '1e6',
  '-5',
  '$20',
  '2mb',
  'm',
  '',
])('%j is not guessed at', (typed) =>
  expect(parseAmount(typed)).toEqual({ problem: expect.stringContaining('cannot be sure') }),
);

test.each(['0', '0k', '1001b', '9'.repeat(30)])('%s is out of range', (typed) =>
  expect(parseAmount(typed)).toEqual({ problem: expect.stringContaining('from 1 to') }),
);
