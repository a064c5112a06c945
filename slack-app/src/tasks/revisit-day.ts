import { Cron } from 'croner';

const DAY_MS = 24 * 60 * 60_000;

/** As `YYYY-MM-DD`, which is how Sweden writes a date. */
export const tomorrowIn = (timeZone: string, now: Date): string =>
  new Date(now.getTime() + DAY_MS).toLocaleDateString('sv', { timeZone });

/** Nine in the morning of that day, unless it has passed. */
export const morningOf = (day: string, timezone: string, now: Date): Date | undefined =>
  new Cron(`${day}T09:00:00`, { timezone }).nextRun(now) ?? undefined;
