import type { Routine, TimetableEvent } from '#contracts';
import { DAY_MS } from '#eventing';
import { nextAfter } from './schedule.js';

export const latest = (a: string, b = a): string => (a > b ? a : b);

export const isOverADay = (from: string, to: string): boolean => Date.parse(to) - Date.parse(from) > DAY_MS;

export const aboutOf = ({ routineId, owner }: Routine): { routineId: string; owner: string } => ({ routineId, owner });

/** When it next wants to run. One that has a run wants none, however long that run waits on a card. */
export function dueAtOf({ run, paused, nextAt, requestedAt }: Routine): string | undefined {
  if (run) return undefined;
  return [paused ? undefined : nextAt, requestedAt].filter((time) => time !== undefined).sort()[0];
}

export const isDue = ({ paused, nextAt, requestedAt }: Routine, now: string): boolean =>
  requestedAt !== undefined || (!paused && nextAt !== undefined && nextAt <= now);

/** Waiting is free, so a run that waits on a card leaves its bot to the others. */
export const isAtWork = ({ run }: Routine): boolean => run !== undefined && run.stage !== 'parked';

export function nextThree({ schedule, paused, nextAt, runs }: Routine, now: string): string[] {
  if (paused || !nextAt) return [];
  const overdue = nextAt <= now;
  const done = runs + (overdue ? 1 : 0);
  const times: string[] = [];
  let next = overdue ? nextAfter(schedule, now, done) : nextAt;
  while (next && times.push(next) < 3) next = nextAfter(schedule, next, done + times.length);
  return times;
}

function changeBy({ type, data }: TimetableEvent, { run, last, runs, failures, ...rest }: Routine): Partial<Routine> {
  switch (type) {
    case 'timetable.routine-paused':
      return { paused: data.because, requestedAt: undefined, held: undefined };
    case 'timetable.routine-resumed':
      return { paused: undefined, nextAt: data.nextAt, failures: 0, last: last && { ...last, dismissed: true } };
    case 'timetable.routine-held':
      return { held: data.hold };
    case 'timetable.run-requested':
      return { requestedAt: data.at };
    case 'timetable.run-begun':
      return {
        run: { ...data.run, stage: 'queued', since: data.run.begunAt, usedMs: 0 },
        runs: runs + 1,
        nextAt: data.nextAt,
        coveredTo: latest(data.run.begunAt, rest.coveredTo),
        leap: isOverADay(data.run.dueAt, data.run.begunAt) ? { from: data.run.dueAt, to: data.run.begunAt } : rest.leap,
        requestedAt: undefined,
        held: undefined,
      };
    case 'timetable.replanned':
      return { nextAt: data.nextAt, coveredTo: data.coveredTo, leap: undefined };
    case 'timetable.run-moved': {
      const ranMs = run?.stage === 'running' ? Math.max(0, Date.parse(data.at) - Date.parse(run.since)) : 0;
      return { run: run && { ...run, stage: data.stage, turn: data.turn, since: data.at, usedMs: run.usedMs + ranMs } };
    }
    case 'timetable.run-ended':
      return {
        run: undefined,
        last: { ...data.outcome, runId: data.runId },
        failures: data.outcome.status === 'failed' ? failures + 1 : 0,
        nextAt: data.retryAt ?? rest.nextAt,
      };
    case 'timetable.failure-dismissed':
      return { last: last && { ...last, dismissed: true } };
    case 'timetable.news-reported':
      return { run: run && { ...run, reported: true } };
    case 'timetable.check-ended':
      return { ending: true, nextAt: undefined, requestedAt: undefined };
    default:
      return {};
  }
}

export function evolveRoutine(routine: Routine | undefined, event: TimetableEvent): Routine | undefined {
  if (event.type === 'timetable.routine-removed') return undefined;
  if (event.type !== 'timetable.routine-put') return routine && { ...routine, ...changeBy(event, routine) };
  const { routineId, owner, name, prompt, schedule, origin, nextAt } = event.data;
  return {
    runs: 0,
    ...routine,
    routineId,
    owner,
    name,
    prompt,
    schedule,
    origin,
    nextAt,
    failures: 0,
    held: undefined,
  };
}
