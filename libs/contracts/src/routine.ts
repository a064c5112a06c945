import { z } from 'zod';
import { Id, TextRef, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { Thread } from './turn.js';
import { ReachedCap } from './usage.js';

export const ROUTINE_LIMITS = {
  nameChars: 80,
  promptChars: 3000,
  /** For each bot. */
  routines: 25,
  checks: 10,
  /** In a row. Then a routine is paused, and a check says so. */
  routineFailures: 5,
  checkFailures: 3,
  checkEveryMinutes: 5,
  checkRuns: 500,
  checkDays: 30,
  newsChars: 8000,
} as const;

const zone = z.string().min(1).max(100);
export const Schedule = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('cron'), cron: z.string(), zone }),
  z.object({ kind: z.literal('once'), at: Time, zone }),
  z.object({ kind: z.literal('interval'), at: Time, minutes: z.number(), until: Time, maxRuns: z.number(), zone }),
]);
export type Schedule = z.infer<typeof Schedule>;

/** The conversation that scheduled a deferred check. */
const Origin = z.object({ thread: Thread, conversationId: Id, computerId: Id });

const about = z.object({ routineId: Id, owner: Id });
const named = about.extend({ name: TextRef });
/** A deferred check is a routine with an `origin`. */
const definition = named.extend({ prompt: TextRef, schedule: Schedule, origin: Origin.optional() });
/** Where to confirm a change that the bot made. */
const asked = { confirmIn: Thread.optional() };
const now = { now: Time };

/** `merged`: later due times passed too before it could begin, and it stands for them all. */
const Run = z.object({ id: Id, dueAt: Time, begunAt: Time, requested: z.boolean(), merged: z.boolean() });
const Stage = z.enum(['queued', 'running', 'parked', 'capped']);
const RunTurn = z.object({ id: Id, laneId: Id });
const progress = z.object({ stage: Stage, turn: RunTurn, at: Time });
const Outcome = z.object({
  status: z.enum(['succeeded', 'failed', 'stopped']),
  reason: z.string().optional(),
  at: Time,
});
const Hold = z.enum(['cap', 'signed-out']);
const PausedFor = z.enum(['asked', 'failures', 'owner-gone']);

export const Routine = definition.extend({
  /** In the past while it waits to run, so missed and queued runs cannot pile up. */
  nextAt: Time.optional(),
  /** When Run now was pressed. */
  requestedAt: Time.optional(),
  /** The latest moment that a run has covered, should the clock go back. */
  coveredTo: Time.optional(),
  /** The latest stretch of over a day that one late run stood for. It may have been a wrong clock. */
  leap: z.object({ from: Time, to: Time }).optional(),
  paused: PausedFor.optional(),
  held: Hold.optional(),
  /** A check that has ended itself, and goes when its run does. */
  ending: z.boolean().optional(),
  runs: z.number(),
  failures: z.number(),
  /** `since` is when it reached its stage, and `usedMs` how long it ran before. */
  run: Run.extend({
    stage: Stage,
    since: Time,
    usedMs: z.number(),
    turn: RunTurn.optional(),
    reported: z.boolean().optional(),
  }).optional(),
  last: Outcome.extend({ runId: Id, dismissed: z.boolean().optional() }).optional(),
});
export type Routine = z.infer<typeof Routine>;

export const RoutineOrder = z.enum(['pause', 'resume', 'run', 'delete', 'dismiss']);
export type RoutineOrder = z.infer<typeof RoutineOrder>;

const one = z.object({ routineId: Id });
const ofRun = one.extend({ runId: Id });
const holding = { hold: Hold, cap: ReachedCap.optional() };

/** A timetable holds one bot's routines and checks, under the bot's id, so that it runs one at a time. */
export class PutRoutine extends command('timetable.put', definition.extend({ ...asked, ...now })) {}
export class OrderRoutine extends command('timetable.order', about.extend({ order: RoutineOrder, ...asked, ...now })) {}
export class ClearTimetable extends command('timetable.clear', Nothing) {}
export class PauseOrphan extends command('timetable.pause-orphan', one) {}
export class HoldRoutine extends command('timetable.hold', one.extend(holding)) {}
/** Changes nothing unless the routine is due and the bot has no other at work. */
export class BeginRun extends command('timetable.begin-run', one.extend(now)) {}
/** Changes nothing unless the clock has come back from a leap. */
export class Replan extends command('timetable.replan', one.extend(now)) {}
export class MoveRun extends command('timetable.move-run', ofRun.extend(progress.shape)) {}
export class FinishRun extends command('timetable.finish-run', ofRun.extend({ outcome: Outcome })) {}
/** A run can report once. */
export class ReportNews extends command('timetable.report-news', ofRun.extend({ news: TextRef })) {}
export class EndCheck extends command('timetable.end-check', ofRun) {}

const next = { nextAt: Time.optional() };

export const TimetableEvent = z.discriminatedUnion('type', [
  event('timetable.routine-put', definition.extend({ ...asked, ...next, isNew: z.boolean() })),
  event('timetable.routine-paused', about.extend({ ...asked, because: PausedFor })),
  event('timetable.routine-resumed', about.extend({ ...asked, ...next })),
  /** `turn` belongs to a run that this cut short. */
  event('timetable.routine-removed', named.extend({ ...asked, quiet: z.boolean(), turn: RunTurn.optional() })),
  event('timetable.routine-held', about.extend({ ...holding, quiet: z.boolean() })),
  event('timetable.run-requested', about.extend({ ...asked, at: Time })),
  event('timetable.run-begun', about.extend({ run: Run, ...next })),
  event('timetable.replanned', about.extend({ coveredTo: Time, ...next })),
  event('timetable.run-moved', about.extend(progress.shape)),
  /** `retryAt` gives a check that would otherwise end on a failure another try. */
  event('timetable.run-ended', about.extend({ runId: Id, outcome: Outcome, retryAt: Time.optional() })),
  event('timetable.failure-dismissed', about),
  event('timetable.news-reported', named.extend({ origin: Origin, news: TextRef })),
  event('timetable.check-ended', about),
  event('timetable.check-failing', named.extend({ origin: Origin, reason: z.string().optional(), over: z.boolean() })),
]);
export type TimetableEvent = z.infer<typeof TimetableEvent>;

const wording = {
  name: z.string().trim().min(1).max(ROUTINE_LIMITS.nameChars),
  prompt: z.string().trim().min(1).max(ROUTINE_LIMITS.promptChars),
};
const whose = z.object({ botId: Id, routineId: Id, owner: Id });

/** As a person types them. `at` is a date and time in `zone`. */
export const RoutineFields = z
  .object({ ...wording, cron: z.string().max(200), at: z.string().max(100), zone: z.string().max(100) })
  .partial();

/** What an edit leaves out stays as it is. A refusal about one field is `bad-cron`, `bad-at` or `bad-zone`. */
export class SaveRoutine extends action(
  'routine.save',
  whose.extend({ ...RoutineFields.shape, ...asked, isNew: z.boolean() }),
  Nothing,
) {}

const CHECK_MINUTES = ROUTINE_LIMITS.checkDays * 24 * 60;
export const CheckFields = z.object({
  ...wording,
  afterMinutes: z.number().min(1).max(CHECK_MINUTES),
  everyMinutes: z.number().int().min(ROUTINE_LIMITS.checkEveryMinutes).max(CHECK_MINUTES).optional(),
  maxRuns: z.number().int().min(1).max(ROUTINE_LIMITS.checkRuns).optional(),
  expiresAfterHours: z
    .number()
    .positive()
    .max(CHECK_MINUTES / 60)
    .optional(),
});
export class ScheduleCheck extends action(
  'routine.schedule-check',
  whose.extend({ ...CheckFields.shape, origin: Origin }),
  Nothing,
) {}

export const RoutineView = Routine.extend({
  botId: Id,
  botName: z.string(),
  name: z.string(),
  prompt: z.string(),
  scheduleInWords: z.string(),
  /** Up to three, all still to come. */
  nextRuns: z.array(Time),
  /** It is due, and has not begun. */
  waiting: z.boolean(),
});
export type RoutineView = z.infer<typeof RoutineView>;

export class FindRoutine extends query('routine.find', one, RoutineView.optional()) {}
/** Oldest first. A person's may be too large for one message with their prompts, so those are cut short. */
export class ListRoutines extends query('routine.list', z.object({ owner: Id }), z.array(RoutineView)) {}
/** The latest things that checks have said in a conversation's thread, oldest first. */
export class ListCheckNews extends query(
  'routine.check-news',
  z.object({ conversationId: Id }),
  z.array(z.object({ name: z.string(), at: Time, text: z.string() })),
) {}

/** Posts the message that a run answers under, once. Refused when Slack will not take it. */
export class OpenRunThread extends action('slack.open-run-thread', one.extend({ run: Run }), Thread) {}
export class FindTimeZone extends query('person.time-zone', z.object({ personId: Id }), z.string()) {}

/** A run that begins this long after it was due says so. */
const LATE_MS = 10_000;
export type Run = z.infer<typeof Run>;
export const isLate = ({ dueAt, begunAt, requested }: Run): boolean =>
  !requested && Date.parse(begunAt) - Date.parse(dueAt) > LATE_MS;

/** Such as `2026-03-08 07:00`, which is also how a time is typed. */
export const localTime = (time: string, timeZone: string): string =>
  new Date(time).toLocaleString('sv-SE', { timeZone }).replace(/:00$/, '');

/** Such as `Sun 8 Mar 2026 at 07:00`. */
export function timeInWords(time: string, timeZone: string): string {
  const parts = { weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' } as const;
  const day = new Date(time).toLocaleDateString('en-GB', { timeZone, ...parts }).replace(',', '');
  return `${day} at ${localTime(time, timeZone).split(' ')[1]}`;
}
