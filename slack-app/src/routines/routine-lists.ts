import { ListRoutines, type RoutineView } from '#contracts';
import type { Context } from '#eventing';
import { failedRoutineRow, needsItsOwner, newRoutineButton, routineRow } from '../cards/routines.js';
import { linkToMessage, linkToPost } from '../home/link.js';
import type { HomeList, Rows } from '../home/list.js';
import { runThreadId } from './run-thread.js';

async function linkOf({ origin, run, last }: RoutineView, context: Context): Promise<string | undefined> {
  if (origin) return linkToMessage(origin.thread, context);
  const runId = run?.id ?? last?.runId;
  return runId && linkToPost(runThreadId(runId), context);
}

const rowsOf =
  (listed: (routine: RoutineView) => boolean, draw: typeof routineRow): Rows =>
  async (owner, context) =>
    (await context.send(new ListRoutines({ owner })))
      .filter(listed)
      .map((routine) => async () => draw(routine, await linkOf(routine, context)));

export const yourRoutines: HomeList = {
  id: 'routines',
  title: 'Routines',
  empty: 'A routine has a bot do something on a schedule, or once at a set time.',
  rows: rowsOf(({ origin }) => !origin, routineRow),
  footer: newRoutineButton(),
};

export const yourChecks: HomeList = {
  id: 'checks',
  title: 'Deferred checks',
  rows: rowsOf(({ origin }) => Boolean(origin), routineRow),
};

export const failedRoutines = rowsOf(needsItsOwner, failedRoutineRow);
