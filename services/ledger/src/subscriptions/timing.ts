import type { SubscriptionStatus } from '#contracts';
import { cronInWords, nextOfCron } from '#eventing';

const MINUTE_MS = 60_000;
const LONGEST_BACKOFF_MINUTES = 60;

type Timing = SubscriptionStatus['timing'];
export type Plan = Pick<SubscriptionStatus, 'nextAt' | 'dueAt'>;

const minutesAfter = (time: string, minutes: number): string =>
  new Date(Date.parse(time) + minutes * MINUTE_MS).toISOString();

/** Goes by the present, so all the due times that were missed make one. */
export function planAfter(timing: Timing, now: string): Plan {
  if ('minutes' in timing) return { nextAt: minutesAfter(now, timing.minutes) };
  const next = nextOfCron(timing.cron, timing.zone, Date.parse(now));
  const dueAt = next === undefined ? undefined : new Date(next).toISOString();
  return { nextAt: dueAt, dueAt };
}

/** A schedule that is held stays due, and is looked at each minute. */
export const planWhileHeld = ({ timing, dueAt }: SubscriptionStatus, now: string): Plan =>
  'minutes' in timing ? planAfter(timing, now) : { dueAt, nextAt: minutesAfter(now, 1) };

export function retryAt(timing: Timing, failures: number, now: string): string {
  const usual = 'minutes' in timing ? timing.minutes : 1;
  return minutesAfter(now, Math.min(usual * 2 ** (failures - 1), Math.max(usual, LONGEST_BACKOFF_MINUTES)));
}

export function timingInWords(timing: Timing): string {
  if ('cron' in timing) return `${cronInWords(timing.cron)} (${timing.zone})`;
  return timing.minutes === 1 ? 'Every minute' : `Every ${timing.minutes} minutes`;
}
