import { Refusal, ROUTINE_LIMITS, timeInWords, type Schedule, type ScheduleCheck } from '#contracts';
import { cronInWords, instantOf, nextOfCron, parseCron, parseZone } from '#eventing';

const MINUTE_MS = 60_000;
const CHECK_RUNS = 50;
const CHECK_HOURS = 7 * 24;
const DATE_AND_TIME =
  /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:t|,? (?:at )?)(\d\d?)(?::(\d\d)(?::(\d\d)(?:\.\d+)?)?)? ?(am|pm)? ?(z|[+-]\d\d:\d\d)?$/;

const iso = (instant: number): string => new Date(instant).toISOString();

export const minutesAfter = (time: string, minutes: number): string => iso(Date.parse(time) + minutes * MINUTE_MS);

function parseTime(typed: string, zone: string): string {
  const found = DATE_AND_TIME.exec(typed.trim().toLowerCase().replace(/\s+/g, ' ')) ?? [];
  const [, year, month = '', day = '', hour, minute = '00', second = '00', half, offset] = found;
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + (half === 'pm' ? 12 : 0) : Number(hour);
  const two = (part: string | number): string => String(part).padStart(2, '0');
  const face = `${year}-${two(month)}-${two(day)}T${two(hours)}:${minute}:${second}`;
  const wall = Date.parse(`${face}Z`);
  const instant = offset ? Date.parse(face + offset.toUpperCase()) : wall;
  // JavaScript reads 30 February as a day in March.
  if (Number.isNaN(instant) || !iso(wall).startsWith(face) || year === '9999') {
    throw new Refusal('bad-at', `"${typed.trim()}" is not a date and time. Write one like 2030-01-31 09:00.`);
  }
  return iso(offset ? instant : instantOf(wall, zone));
}

export function parseSchedule({ cron, at, zone: typedZone }: { cron?: string; at?: string; zone: string }): Schedule {
  const zone = parseZone(typedZone);
  if (cron && at) throw new Refusal('bad-at', 'Give a cron expression or a single time, not both.');
  if (at) return { kind: 'once', at: parseTime(at, zone), zone };
  if (cron) return { kind: 'cron', cron: parseCron(cron), zone };
  throw new Refusal('bad-cron', 'Give a cron expression to repeat by, or a single date and time.');
}

type CheckTiming = Pick<ScheduleCheck['data'], 'afterMinutes' | 'everyMinutes' | 'maxRuns' | 'expiresAfterHours'>;

export function scheduleOfCheck(timing: CheckTiming, zone: string, now: string): Schedule {
  const { afterMinutes, everyMinutes: minutes, maxRuns = CHECK_RUNS } = timing;
  const start = iso(Math.floor(Date.parse(now) / 1000) * 1000);
  const at = minutesAfter(start, afterMinutes);
  if (!minutes) return { kind: 'once', at, zone };
  const hours = timing.expiresAfterHours ?? Math.min(afterMinutes / 60 + CHECK_HOURS, ROUTINE_LIMITS.checkDays * 24);
  const until = minutesAfter(start, hours * 60);
  if (until < at) throw new Refusal('bad-at', 'That check would expire before its first run.');
  return { kind: 'interval', at, minutes, until, maxRuns, zone };
}

/** The first due time later than `after`, for a routine that has had `runs` runs. */
export function nextAfter(schedule: Schedule, after: string, runs: number): string | undefined {
  if (schedule.kind === 'cron') {
    const next = nextOfCron(schedule.cron, schedule.zone, Date.parse(after));
    return next === undefined ? undefined : iso(next);
  }
  if (schedule.kind === 'once') return schedule.at > after ? schedule.at : undefined;
  const { at, minutes, until, maxRuns } = schedule;
  const steps = Math.max(0, Math.floor((Date.parse(after) - Date.parse(at)) / (minutes * MINUTE_MS)) + 1);
  const next = minutesAfter(at, steps * minutes);
  return next <= until && runs < maxRuns ? next : undefined;
}

export function scheduleInWords(schedule: Schedule): string {
  const { zone } = schedule;
  if (schedule.kind === 'cron') return `${cronInWords(schedule.cron)} (${zone})`;
  if (schedule.kind === 'once') return `Once, on ${timeInWords(schedule.at, zone)} (${zone})`;
  const { minutes, maxRuns, until } = schedule;
  const every = minutes === 60 ? 'hour' : minutes % 60 ? `${minutes} minutes` : `${minutes / 60} hours`;
  const times = maxRuns === 1 ? 'once' : `${maxRuns} times`;
  return `Every ${every}, at most ${times}, until ${timeInWords(until, zone)} (${zone})`;
}
