import { SUBSCRIPTION_LIMITS, type Sighting } from '#contracts';
import { isWithin, markOf, type Memory, type Subscription } from './state.js';

const { tasksPerHour, tasksPerSubject, subjectHours } = SUBSCRIPTION_LIMITS;

export interface Triage<S> {
  /** Changed, and in need of no task. */
  noted: S[];
  due: S[];
  /** They are not remembered, so a later check finds them again as they are by then. */
  damped: S[];
}

/** A search index may lag, and answer with an older state than one that is known. */
export function hasChanged({ subject, version, at }: Sighting, memory: Memory): boolean {
  const mark = markOf(memory, subject);
  return mark ? version !== mark.version && at >= mark.at : at > (memory.floor ?? '');
}

/** How many failed runs came and went since the workflow was last dealt with. */
export function overtakenOf({ subject, overtaken = [] }: Sighting, memory: Memory | undefined): number {
  if (!memory) return 0;
  const since = markOf(memory, subject)?.at ?? memory.floor ?? '';
  return overtaken.filter((at) => at > since).length;
}

const needsNoTask = ({ isFine, coveredBy }: Sighting): boolean => isFine || coveredBy !== undefined;

/** Sorts what a check found. The oldest changes get their tasks first. */
export function triage<S extends Sighting>(state: Subscription, sightings: S[], now: string): Triage<S> {
  const oldestFirst = sightings.toSorted((a, b) => a.at.localeCompare(b.at));
  // An issue that changes between two pages is on both.
  const latest = oldestFirst.filter((one) => oldestFirst.findLast(({ subject }) => subject === one.subject) === one);
  const isSchedule = 'cron' in state.timing;
  const { memory, recent } = state;
  if (!memory && !isSchedule) return { noted: latest, due: [], damped: [] };

  const changed = latest.filter((one) => !memory || hasChanged(one, memory));
  const news = changed.filter((one) => !needsNoTask(one));
  const flaps = ({ subject }: S): boolean =>
    !isSchedule &&
    recent.filter((task) => task.subject === subject && isWithin(subjectHours, task.at, now)).length >= tasksPerSubject;
  const room = tasksPerHour - recent.filter(({ at }) => isWithin(1, at, now)).length;
  const due = news.filter((one) => !flaps(one)).slice(0, Math.max(0, room));
  return { noted: changed.filter(needsNoTask), due, damped: news.filter((one) => !due.includes(one)) };
}
