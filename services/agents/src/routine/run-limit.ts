import { timer } from '#eventing';
import { Settings } from '#platform';
import { lengthOf } from '../lane/time-limit.js';
import { RoutineRow, RoutineRows } from './routine.rows.js';
import { endRunTurn } from './run.reactors.js';

/** Only time spent running counts: waiting for a slot, a card or a cap is free. */
export const endOverdueRuns = timer('end-overdue-runs', 1000, async (now, { get }) => {
  const { routineSeconds } = get(Settings);
  const reason = `The run reached its time limit of ${lengthOf(routineSeconds)}, so it was stopped.`;
  const running = await (await get(RoutineRows).current()).findBy(RoutineRow, { running: true });
  return running.flatMap(({ routine: { run } }) => {
    const isOver = run && run.usedMs + now.getTime() - Date.parse(run.since) >= routineSeconds * 1000;
    return isOver && run.turn ? [endRunTurn(run.turn, { status: 'failed', reason })] : [];
  });
});
