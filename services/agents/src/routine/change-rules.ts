import { isDeepStrictEqual } from 'node:util';
import { Refusal, ROUTINE_LIMITS, timeInWords } from '#contracts';
import type { OrderRoutine, PutRoutine, Routine, Schedule, Thread, TimetableEvent } from '#contracts';
import { aboutOf, latest } from './routine.js';
import { nextAfter } from './schedule.js';

export const noSuchRoutine = (): Refusal =>
  new Refusal('no-such-routine', 'You have no such routine or check. It may have ended, or been deleted.');

export const removal = (routine: Routine, confirmIn?: Thread): TimetableEvent => ({
  type: 'timetable.routine-removed',
  data: { ...aboutOf(routine), name: routine.name, quiet: Boolean(routine.origin), turn: routine.run?.turn, confirmIn },
});

function firstRun(schedule: Schedule, now: string): string {
  const first = nextAfter(schedule, now, 0);
  if (first) return first;
  if (schedule.kind === 'cron') throw new Refusal('bad-cron', 'That would never run: no date matches it.');
  throw new Refusal('bad-at', `That time has passed. In ${schedule.zone} it is ${timeInWords(now, schedule.zone)}.`);
}

function makeRoom(all: Routine[], isCheck: boolean): TimetableEvent[] {
  const alike = all.filter(({ origin }) => Boolean(origin) === isCheck);
  const limit = isCheck ? ROUTINE_LIMITS.checks : ROUTINE_LIMITS.routines;
  if (alike.length < limit) return [];
  const spent = alike.find(({ nextAt, run, requestedAt, last }) => {
    return !nextAt && !run && !requestedAt && last?.status === 'succeeded';
  });
  if (spent) return [removal(spent)];
  throw new Refusal(
    'too-many',
    `A bot can have ${limit} ${isCheck ? 'checks. Cancel' : 'routines. Delete'} one first.`,
  );
}

export function put(all: Routine[], { now, ...definition }: PutRoutine['data']): TimetableEvent[] {
  const { routineId, schedule, origin } = definition;
  const before = all.find((routine) => routine.routineId === routineId);
  // New words for a routine neither drop the run that it waits for nor bring back one that it has had.
  const nextAt = before && isDeepStrictEqual(before.schedule, schedule) ? before.nextAt : firstRun(schedule, now);
  const room = before ? [] : makeRoom(all, Boolean(origin));
  return [...room, { type: 'timetable.routine-put', data: { ...definition, nextAt, isNew: !before } }];
}

export function obey(
  routine: Routine | undefined,
  { owner, order, confirmIn, now }: OrderRoutine['data'],
): TimetableEvent[] {
  if (routine?.owner !== owner) throw noSuchRoutine();
  const { schedule, paused, last } = routine;
  const about = { ...aboutOf(routine), confirmIn };
  switch (order) {
    case 'pause':
      return paused ? [] : [{ type: 'timetable.routine-paused', data: { ...about, because: 'asked' } }];
    case 'resume': {
      if (!paused) return [];
      // The times that a repeating routine was paused for are not owed. A single time is.
      const nextAt = schedule.kind === 'cron' ? nextAfter(schedule, latest(now, routine.coveredTo), 0) : routine.nextAt;
      return [{ type: 'timetable.routine-resumed', data: { ...about, nextAt } }];
    }
    case 'run':
      return routine.requestedAt || routine.ending
        ? []
        : [{ type: 'timetable.run-requested', data: { ...about, at: now } }];
    case 'delete':
      return [removal(routine, confirmIn)];
    case 'dismiss':
      return last && !last.dismissed ? [{ type: 'timetable.failure-dismissed', data: aboutOf(routine) }] : [];
  }
}
