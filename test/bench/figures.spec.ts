import { expect, test } from '@jest/globals';
import { figure, linesOf, median, percentile, worstOf } from './figures.js';

test('a percentile is the sample of nearest rank, in numeric order', () => {
  const samples = Array.from({ length: 100 }, (_, index) => 100 - index);
  expect([median(samples), percentile(samples, 0.95), median([7])]).toEqual([50, 95, 7]);
});

test.each([
  ['receipt', 3, 'meets at most 3x'],
  ['receipt', 3.1, 'MISSES at most 3x'],
  ['commands', 1.2, 'meets at least 1.2x'],
  ['commands', 1.1, 'MISSES at least 1.2x'],
  ['fiftyThreads', 9, 'no target'],
] as const)('%s at %d times its baseline: %s', (name, ratio, verdict) => {
  expect(linesOf(name, figure(ratio, 1))).toEqual([expect.stringContaining(`${ratio}x, ${verdict}`)]);
});

test('the worst of several is the highest ratio, not the longest time', () => {
  const parts = { startUp: figure(9000, 8000), home: figure(30, 10) };
  expect(worstOf(parts)).toEqual({ ours: 30, baseline: 10, ratio: 3, parts });
});
