import { Replan } from '#contracts';
import { DAY_MS, timer } from '#eventing';
import { RoutineRow, RoutineRows } from './routine.rows.js';
import { timetable } from './timetable.js';

/** Or a clock that was years ahead for a moment would silence every routine for those years. */
export const replanAfterLeaps = timer('replan-after-leaps', 10_000, async (now, { get, store }) => {
  const rows = await (
    await get(RoutineRows).current()
  )
    .createQueryBuilder(RoutineRow, 'one')
    .where(`one.routine #>> '{leap,to}' > :tomorrow`, { tomorrow: new Date(now.getTime() + DAY_MS).toISOString() })
    .getMany();
  for (const { id: routineId, botId } of rows) {
    await store.run(timetable, new Replan(botId, { routineId, now: now.toISOString() }));
  }
});
