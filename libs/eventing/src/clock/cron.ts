import { Cron } from 'croner';
import cronstrue from 'cronstrue';
import { Refusal } from '#contracts';
import { messageOf } from '#platform';
import { DAY_MS, instantOf, offsetAt } from './zone.js';

const NICKNAMES = new Map([
  ['@YEARLY', '0 0 1 1 *'],
  ['@ANNUALLY', '0 0 1 1 *'],
  ['@MONTHLY', '0 0 1 * *'],
  ['@WEEKLY', '0 0 * * 0'],
  ['@DAILY', '0 0 * * *'],
  ['@MIDNIGHT', '0 0 * * *'],
  ['@HOURLY', '0 * * * *'],
]);
const DAYS = 'SUNDAY MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY'.split(' ');
const MONTHS = 'JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER'.split(' ');
/** The last value of each field, from the right. */
const LAST = [6, 12, 31, 23, 59, 59];
const EVERY_HOUR = /^(\*|0-23)(\/1)?$/;
const EXAMPLE = 'For 09:00 on weekdays, write 0 9 * * mon-fri.';

const shortName = (word: string): string =>
  [...DAYS, ...MONTHS].some((name) => name.startsWith(word)) ? word.slice(0, 3) : word;

const dayNumber = (day: string): number =>
  /\d/.test(day) ? Number(day) : DAYS.findIndex((one) => one.startsWith(day));

/** Croner refuses a range of days that runs over the weekend. */
function unwrapped(range: string): string {
  const [from = -1, to = -1] = range.split('-').map(dayNumber);
  if (to < 0 || from <= to || from > 7) return range;
  return Array.from({ length: to + 8 - from }, (_, step) => DAYS[(from + step) % 7]?.slice(0, 3)).join(',');
}

function tidy(field: string, fromRight: number): string {
  const items = field.replace(/[A-Z]{4,}/g, shortName).split(',');
  return items
    .map((item) => item.replace(/^\?$/, '*').replace(/^(\d+)\//, `$1-${LAST[fromRight]}/`))
    .map((item) => (fromRight === 0 && /^(\d|[A-Z]{3})-(\d|[A-Z]{3})$/.test(item) ? unwrapped(item) : item))
    .join(',');
}

/** Gives the expression in the form that is stored. */
export function parseCron(typed: string): string {
  const bare = typed.replace(/^[\s`'"“”]+|[\s`'"“”]+$/g, '').toUpperCase();
  const joined = bare.replace(/[–—]/g, '-').replace(/\s*([,/-])\s*/g, '$1');
  const fields = (NICKNAMES.get(joined) ?? joined).split(/\s+/).filter(Boolean);
  if (fields.length !== 5 && fields.length !== 6) {
    const shape = 'minute, hour, day, month and weekday, or 6 with seconds first';
    throw new Refusal('bad-cron', `A cron expression has 5 fields: ${shape}. This has ${fields.length}. ${EXAMPLE}`);
  }
  const cron = fields.map((field, index) => tidy(field, fields.length - 1 - index)).join(' ');
  try {
    // Croner reads anything with a colon as a date.
    if (cron.includes(':')) throw new Error('Minute and hour are separate fields');
    new Cron(cron);
  } catch (error) {
    const cause = messageOf(error).replace(/^Cron\w*: |\.$/g, '');
    throw new Refusal('bad-cron', `That is not a cron expression. ${cause}. ${EXAMPLE}`);
  }
  return cron;
}

/**
 * Croner runs `30 1,13 * * *` twice when the clocks go back, and skips `30 2,14 * * *` when they go forward. So for
 * set hours it only finds the time on the clock face, and each of those is given one instant.
 */
export function nextOfCron(cron: string, zone: string, after: number): number | undefined {
  if (EVERY_HOUR.test(cron.split(' ').at(-4) ?? '')) {
    return new Cron(cron, { timezone: zone }).nextRun(new Date(after))?.getTime();
  }
  const face = new Cron(cron, { utcOffset: 0 });
  // Just after a change, a skipped time that is still to come lies behind the clock face.
  const offsets = new Set([offsetAt(after - DAY_MS, zone), offsetAt(after, zone)]);
  const instants = [...offsets].flatMap((offset) => {
    for (let wall = face.nextRun(new Date(after + offset)); wall; wall = face.nextRun(wall)) {
      const instant = instantOf(wall.getTime(), zone);
      if (instant > after) return [instant];
    }
    return [];
  });
  return instants.length ? Math.min(...instants) : undefined;
}

export function cronInWords(cron: string): string {
  try {
    const words = cronstrue.toString(cron, { use24HourTimeFormat: true });
    return /^At [\d:]+((,| and) [\d:]+)*$/.test(words) ? `${words}, every day` : words;
  } catch {
    // Croner knows a few forms that cronstrue does not.
    return `By the cron expression ${cron}`;
  }
}
