import { worstOf, type HealthHistory, type HealthReading } from '#contracts';

const HOUR_MS = 3_600_000;
const HOURS = 24;
export const KEPT_MS = HOURS * HOUR_MS;
const MOST_READINGS = 1000;
const MOST_CHANGES = 8;

const ageOf = ({ at }: HealthReading, now: Date): number => Math.max(0, now.getTime() - Date.parse(at));

/** The last day's, in the order that they began, so a slow check cannot hide a later one. */
export const lastDayOf = <T extends HealthReading>(readings: T[], now: Date): T[] =>
  readings
    .filter((reading) => ageOf(reading, now) < KEPT_MS)
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at))
    .slice(-MOST_READINGS);

export function historyOf(readings: HealthReading[], now: Date): Omit<HealthHistory, 'name'> {
  const inHour = (ago: number): HealthReading[] =>
    readings.filter((reading) => Math.floor(ageOf(reading, now) / HOUR_MS) === ago);
  return {
    hours: Array.from(
      { length: HOURS },
      (_, hour) => worstOf(inHour(HOURS - 1 - hour).map(({ state }) => state)) ?? null,
    ),
    checks: readings.length,
    healthy: readings.filter(({ state }) => state === 'healthy').length,
    changes: readings
      .filter(({ state }, place) => state !== readings[place - 1]?.state)
      .slice(-MOST_CHANGES)
      .reverse(),
  };
}

export const ROUND_MS = 5 * 60_000;

/** For what the timer checks. After three missed rounds, its last word no longer stands. */
export const unlessStale = (latest: HealthReading, now: Date): HealthReading =>
  ageOf(latest, now) > 3 * ROUND_MS ? { at: latest.at, state: 'unknown', detail: 'Not checked since then' } : latest;
