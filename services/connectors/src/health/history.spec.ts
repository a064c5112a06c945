import { expect, test } from '@jest/globals';
import { historyOf, lastDayOf, unlessStale } from './history.js';

const now = new Date('2030-01-31T09:30:00Z');
const ago = (minutes, state = 'healthy') => ({
  at: new Date(+now - minutes * 60_000).toISOString(),
  state,
  detail: '',
});

test('a day is kept, in the order that the checks began', () => {
  expect(lastDayOf([ago(1440), ago(1), ago(1439), ago(2, 'down')], now)).toEqual([ago(1439), ago(2, 'down'), ago(1)]);
});

test('an hour shows its worst check, and only changes are listed', () => {
  const readings = [ago(1439), ago(50), ago(40, 'unknown'), ago(30, 'unknown'), ago(20, 'slow')];
  expect(historyOf(readings, now)).toEqual({
    hours: ['healthy', ...Array(22).fill(null), 'unknown'],
    checks: 5,
    healthy: 2,
    changes: [ago(20, 'slow'), ago(40, 'unknown'), ago(1439)],
  });
});

test('what has missed three rounds is no longer healthy', () => {
  expect([15, 16].map((minutes) => unlessStale(ago(minutes), now).state)).toEqual(['healthy', 'unknown']);
});
