import { expect, test } from '@jest/globals';
import { parseCron, parseZone } from '#eventing';
import { nextAfter, parseSchedule, scheduleInWords, scheduleOfCheck } from './schedule.js';

const NEW_YORK = 'America/New_York';

/** Every due time in a span, as UTC hours and minutes. */
function dueBetween(cron, zone, from, to) {
  const schedule = parseSchedule({ cron, zone });
  const times = [];
  for (let next = nextAfter(schedule, from, 0); next < to; next = nextAfter(schedule, next, 0))
    times.push(next.slice(11, 16));
  return times;
}

test.each([
  ['30 1 * * *', ['05:30']],
  ['30 1,13 * * *', ['05:30', '18:30']],
  ['15,45 1 * * *', ['05:15', '05:45']],
  ['0,30 1,2 * * *', ['05:00', '05:30', '07:00', '07:30']],
])('when the clocks go back, %s runs each time once', (cron, times) =>
  expect(dueBetween(cron, NEW_YORK, '2026-11-01T04:00:00Z', '2026-11-02T04:00:00Z')).toEqual(times),
);

test.each([
  ['30 2 * * *', ['07:30']],
  ['30 2,14 * * *', ['07:30', '18:30']],
  ['15,45 2 * * *', ['07:15', '07:45']],
  ['30 2,3 * * *', ['07:30']],
])('when the clocks go forward, %s loses no time', (cron, times) =>
  expect(dueBetween(cron, NEW_YORK, '2026-03-08T05:00:00Z', '2026-03-09T04:00:00Z')).toEqual(times),
);

test('looking from inside the changed hour gives the same times', () => {
  expect(dueBetween('0,30 1,2 * * *', NEW_YORK, '2026-11-01T06:10:00Z', '2026-11-02T04:00:00Z')).toEqual([
    '07:00',
    '07:30',
  ]);
  expect(dueBetween('30 2 * * *', NEW_YORK, '2026-03-08T07:10:00Z', '2026-03-09T04:00:00Z')).toEqual(['07:30']);
});

test('the same holds east of Greenwich, at midnight and for half an hour', () => {
  expect(dueBetween('30 2 * * *', 'Europe/Berlin', '2026-10-24T12:00:00Z', '2026-10-25T12:00:00Z')).toEqual(['00:30']);
  expect(dueBetween('0 0 * * *', 'America/Santiago', '2026-09-05T12:00:00Z', '2026-09-06T12:00:00Z')).toEqual([
    '04:00',
  ]);
  expect(dueBetween('15 2 * * *', 'Australia/Lord_Howe', '2026-10-03T00:00:00Z', '2026-10-04T00:00:00Z')).toEqual([
    '15:45',
  ]);
});

test('an hourly routine keeps to real hours through both changes', () => {
  const hours = ['05:00', '06:00', '07:00', '08:00'];
  expect(dueBetween('0 * * * *', NEW_YORK, '2026-11-01T04:10:00Z', '2026-11-01T08:10:00Z')).toEqual(hours);
  expect(dueBetween('0 * * * *', NEW_YORK, '2026-03-08T04:10:00Z', '2026-03-08T08:10:00Z')).toEqual(hours);
});

test.each([
  ['  0\t9  * *\u00a0 Monday - friday ', '0 9 * * MON-FRI'],
  ['`0 9, 17 * January, Sept tues`', '0 9,17 * JAN,SEP TUE'],
  ['0/15 * ? * *', '0-59/15 * * * *'],
  ['0 9 * * sat–mon', '0 9 * * SAT,SUN,MON'],
  ['0 9 * * 5-0', '0 9 * * FRI,SAT,SUN'],
  ['*/10 * * * * *', '*/10 * * * * *'],
  ['@Daily', '0 0 * * *'],
])('%j is read as %s', (typed, cron) => expect(parseCron(typed)).toBe(cron));

test.each([
  ['0 9 * *', 'This has 4'],
  ['0 0 9 * * * 2030', 'This has 7'],
  ['@reboot', 'This has 1'],
  ['60 9 * * *', 'minute: 60'],
  ['9:30 * * * *', 'separate fields'],
  ['0 9 * * someday', 'not a cron expression'],
])('%j is refused', (typed, cause) => expect(() => parseCron(typed)).toThrow(cause));

test.each([
  [' america / new york', NEW_YORK],
  ['EUROPE/PARIS', 'Europe/Paris'],
  ['asia/kolkata', 'Asia/Kolkata'],
  ['us/eastern', 'US/Eastern'],
  ['tokyo', 'Asia/Tokyo'],
  ['utc', 'UTC'],
  ['Etc/UTC', 'UTC'],
])('the zone %j is %s', (typed, zone) => expect(parseZone(typed)).toBe(zone));

test.each(['EST', 'Mars/Olympus', '+02:00', ' '])('%j is no zone', (typed) =>
  expect(() => parseZone(typed)).toThrow('is not a time zone'),
);

test.each([
  ['2030-01-31 09:00', '2030-01-31T14:00'],
  ['2030/7/4 at 9:05 PM', '2030-07-05T01:05'],
  ['2030-01-31 12am', '2030-01-31T05:00'],
  ['2030-01-31T09:00:00+02:00', '2030-01-31T07:00'],
  ['2026-11-01 01:30', '2026-11-01T05:30'],
  ['2026-03-08 02:30', '2026-03-08T07:30'],
])('the time %j in New York is %s', (at, utc) =>
  expect(parseSchedule({ at, zone: NEW_YORK })).toMatchObject({ at: `${utc}:00.000Z` }),
);

test.each(['2030-02-30 09:00', '2030-01-31 24:00', '2030-01-31', 'soon', '2030-01-31 09:00 +99:00'])(
  '%j is no time',
  (at) => expect(() => parseSchedule({ at, zone: 'UTC' })).toThrow('is not a date and time'),
);

test.each([
  [{ cron: '0 7 * * *' }, 'At 07:00, every day (UTC)'],
  [{ cron: '0 9 * * mon-fri' }, 'At 09:00, Monday through Friday (UTC)'],
  [{ cron: '0 9 1 * +1' }, 'By the cron expression 0 9 1 * +1 (UTC)'],
  [{ at: '2030-01-31 09:00' }, 'Once, on Thu 31 Jan 2030 at 09:00 (UTC)'],
])('%j in words', (typed, words) => expect(scheduleInWords(parseSchedule({ ...typed, zone: 'UTC' }))).toBe(words));

test('a repeating check always has an end', () => {
  const now = '2026-06-01T00:00:00.000Z';
  expect(scheduleInWords(scheduleOfCheck({ afterMinutes: 60, everyMinutes: 60 }, 'UTC', now))).toBe(
    'Every hour, at most 50 times, until Mon 8 Jun 2026 at 01:00 (UTC)',
  );
  expect(() => scheduleOfCheck({ afterMinutes: 90, everyMinutes: 5, expiresAfterHours: 1 }, 'UTC', now)).toThrow(
    'expire',
  );
});
