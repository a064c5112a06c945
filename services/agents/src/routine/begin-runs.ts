import { LessThanOrEqual } from 'typeorm';
import {
  BeginRun,
  botComputer,
  CheckCaps,
  ClearTimetable,
  FindPerson,
  HoldRoutine,
  ListRunningTurns,
} from '#contracts';
import { MayUseApp, PauseOrphan } from '#contracts';
import { timer, type Context } from '#eventing';
import { isDiskLow, logger, messageOf, Settings } from '#platform';
import { bot } from '../bot/bot.js';
import { isAtWork } from './routine.js';
import { RoutineRow, RoutineRows } from './routine.rows.js';
import { timetable } from './timetable.js';

const log = logger('routines');

const HELD_EVERY_MS = 5000;

type Step = BeginRun | HoldRoutine | PauseOrphan | ClearTimetable;

/** A run that could only fail is not begun. */
async function stepFor(
  { id: routineId, botId, owner: personId, routine }: RoutineRow,
  { send, store }: Context,
): Promise<Step | undefined> {
  if ((await store.load(timetable, botId))?.some(isAtWork)) return undefined;
  const computerId = routine.origin?.computerId ?? botComputer(botId);
  if ((await send(new ListRunningTurns({ computerId }))).length) return undefined;

  if ((await store.load(bot, botId))?.deleted) return new ClearTimetable(botId, {});
  if (!(await send(new MayUseApp({ personId })))) return new PauseOrphan(botId, { routineId });
  const owner = await send(new FindPerson({ id: personId }));
  if (!owner?.github) return new HoldRoutine(botId, { routineId, hold: 'signed-out' });
  const cap = await send(new CheckCaps({ personId, botId, routineId }));
  if (cap) return new HoldRoutine(botId, { routineId, hold: 'cap', cap });
  return new BeginRun(botId, { routineId, now: new Date().toISOString() });
}

async function beginDue(now: Date, withHeld: boolean, context: Context): Promise<void> {
  // They stay due.
  if (isDiskLow(context.get(Settings))) return;
  const where = { dueAt: LessThanOrEqual(now), ...(!withHeld && { held: false }) };
  const due = await (await context.get(RoutineRows).current()).find(RoutineRow, { where, order: { dueAt: 'ASC' } });
  const beginFirstOf = async (botId: string): Promise<void> => {
    for (const row of due.filter((one) => one.botId === botId)) {
      const step = await stepFor(row, context);
      if (step) await context.store.run(timetable, step);
      if (step instanceof BeginRun) return;
    }
  };
  await Promise.all(
    [...new Set(due.map(({ botId }) => botId))].map((botId) =>
      beginFirstOf(botId).catch((error: unknown) => log.info({ botId }, `A routine stays due: ${messageOf(error)}`)),
    ),
  );
}

export const beginDueRuns = timer('begin-due-runs', 1000, (now, context) => beginDue(now, false, context));

/** A hold may last for days, so it is looked at less often. */
export const beginHeldRuns = timer('begin-held-runs', HELD_EVERY_MS, (now, context) => beginDue(now, true, context));
