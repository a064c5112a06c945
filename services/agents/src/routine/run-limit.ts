import { botComputer } from '#contracts';
import { timer } from '#eventing';
import { Settings } from '#platform';
import { AgentsRows } from '../agents.rows.js';
import { lengthOf } from '../lane/time-limit.js';
import { spellsOn } from '../screen/spell.rows.js';
import { timeDriven } from '../screen/spells.js';
import { RoutineRow, RoutineRows } from './routine.rows.js';
import { endRunTurn } from './run.reactors.js';

/** Only time spent running counts: waiting for a slot, a card, a cap or the screen is free. */
export const endOverdueRuns = timer('end-overdue-runs', 1000, async (now, { get }) => {
  const { routineSeconds } = get(Settings);
  const reason = `The run reached its time limit of ${lengthOf(routineSeconds)}, so it was stopped.`;
  const running = await (await get(RoutineRows).current()).findBy(RoutineRow, { running: true });
  const orders = running.map(async ({ botId, routine: { run, origin } }) => {
    const overMs = run ? run.usedMs + now.getTime() - Date.parse(run.since) - routineSeconds * 1000 : -1;
    if (!run?.turn || overMs < 0) return [];
    const spells = await spellsOn(origin?.computerId ?? botComputer(botId), await get(AgentsRows).current());
    const isExcused = overMs < timeDriven(spells, new Date(run.begunAt), now);
    return isExcused ? [] : [endRunTurn(run.turn, { status: 'failed', reason })];
  });
  return (await Promise.all(orders)).flat();
});
