import { idFrom, ROUTINE_LIMITS, type FinishRun, type Routine, type TimetableEvent } from '#contracts';
import { removal } from './change-rules.js';
import { aboutOf, isDue, isOverADay, latest } from './routine.js';
import { minutesAfter, nextAfter } from './schedule.js';

export function begin(routine: Routine, now: string): TimetableEvent[] {
  if (routine.run || !isDue(routine, now)) return [];
  const { routineId, schedule, paused, nextAt: planned, requestedAt = now } = routine;
  const runs = routine.runs + 1;
  const cameDue = !paused && planned !== undefined && planned <= now;
  const following = cameDue ? nextAfter(schedule, planned, runs) : undefined;
  const run = {
    id: idFrom('run', routineId, runs),
    dueAt: cameDue ? planned : requestedAt,
    begunAt: now,
    requested: !cameDue,
    merged: following !== undefined && following <= now,
  };
  const usedUp = schedule.kind === 'interval' && runs >= schedule.maxRuns;
  const nextAt = cameDue ? nextAfter(schedule, now, runs) : usedUp ? undefined : planned;
  return [{ type: 'timetable.run-begun', data: { ...aboutOf(routine), run, nextAt } }];
}

/** The times that a clock leapt over have not run, so they are due after all. The one that it ran early is not. */
export function replan(routine: Routine, now: string): TimetableEvent[] {
  const { leap, schedule, runs, ending } = routine;
  if (!leap || ending || !isOverADay(now, leap.to)) return [];
  const coveredTo = latest(now, leap.from);
  const nextAt = nextAfter(schedule, coveredTo, runs);
  return [{ type: 'timetable.replanned', data: { ...aboutOf(routine), coveredTo, nextAt } }];
}

export function end(routine: Routine, { runId, outcome }: FinishRun['data']): TimetableEvent[] {
  const { name, origin, nextAt, paused, ending } = routine;
  const about = aboutOf(routine);
  const failures = outcome.status === 'failed' ? routine.failures + 1 : 0;
  const ended = (retryAt?: string): TimetableEvent => ({
    type: 'timetable.run-ended',
    data: { ...about, runId, outcome, retryAt },
  });
  if (!origin) {
    if (failures < ROUTINE_LIMITS.routineFailures || paused || !nextAt) return [ended()];
    return [ended(), { type: 'timetable.routine-paused', data: { ...about, because: 'failures' } }];
  }

  // Someone counts on a check, so it never ends on a failure that nobody has been told of.
  if (!nextAt && !ending && failures && failures < ROUTINE_LIMITS.checkFailures) {
    return [ended(minutesAfter(outcome.at, ROUTINE_LIMITS.checkEveryMinutes))];
  }
  const events = [ended()];
  if (failures === ROUTINE_LIMITS.checkFailures && !ending) {
    const data = { ...about, name, origin, reason: outcome.reason, over: !nextAt };
    events.push({ type: 'timetable.check-failing', data });
  }
  return nextAt ? events : [...events, removal({ ...routine, run: undefined })];
}
