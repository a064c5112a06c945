import { LessThanOrEqual } from 'typeorm';
import { endTurn, isJob } from '#contracts';
import { SetupSteps, timer } from '#eventing';
import { Settings } from '#platform';
import { AgentsRows, RunningTurnRow } from '../agents.rows.js';
import { spellsOn } from '../screen/spell.rows.js';
import { timeDriven } from '../screen/spells.js';
import { stackReadyAt } from './stack-time.js';

export function lengthOf(seconds: number): string {
  const [count, unit] = seconds % 60 ? [seconds, 'second'] : [seconds / 60, 'minute'];
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}

export const endOverdueTurns = timer('end-overdue-turns', 1000, async (now, { get }) => {
  const { turnSeconds } = get(Settings);
  const startedAt = LessThanOrEqual(new Date(now.getTime() - turnSeconds * 1000));
  const rows = await get(AgentsRows).current();
  const overdue: RunningTurnRow[] = [];
  for (const row of await rows.findBy(RunningTurnRow, { startedAt })) {
    const steps = isJob(row.turn.agent) ? await get(SetupSteps).ofTurn(row.turn) : [];
    const since = stackReadyAt(steps, now) ?? row.startedAt;
    const excusedMs = timeDriven(await spellsOn(row.computerId, rows), since, now);
    if (now.getTime() - since.getTime() - excusedMs >= turnSeconds * 1000) overdue.push(row);
  }
  const reason = `The turn reached its time limit of ${lengthOf(turnSeconds)}, so it was stopped.`;
  return overdue.map(({ turn }) => endTurn(turn, { status: 'failed', reason }));
});
