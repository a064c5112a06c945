import { expect, test } from '@jest/globals';
import { morningOf, tomorrowIn } from './revisit-day.js';

const now = new Date('2027-03-13T02:00:00Z');

test("tomorrow is the person's own", () =>
  expect(['America/New_York', 'Asia/Tokyo'].map((zone) => tomorrowIn(zone, now))).toEqual([
    '2027-03-13',
    '2027-03-14',
  ]));

test('the morning follows the clocks', () =>
  expect(['2027-03-13', '2027-03-14'].map((day) => morningOf(day, 'America/New_York', now)?.toISOString())).toEqual([
    '2027-03-13T14:00:00.000Z',
    '2027-03-14T13:00:00.000Z',
  ]));

test('a morning that has passed is none', () => expect(morningOf('2027-03-13', 'Asia/Tokyo', now)).toBeUndefined());
