import { LessThanOrEqual } from 'typeorm';
import { endTurn } from '#contracts';
import { timer } from '#eventing';
import { Settings } from '#platform';
import { AgentsRows, RunningTurnRow } from '../agents.rows.js';

export function lengthOf(seconds: number): string {
  const [count, unit] = seconds % 60 ? [seconds, 'second'] : [seconds / 60, 'minute'];
  return `${count} ${unit}${count === 1 ? '' : 's'}`;
}

export const endOverdueTurns = timer('end-overdue-turns', 1000, async (now, { get }) => {
  const { turnSeconds } = get(Settings);
  const startedAt = LessThanOrEqual(new Date(now.getTime() - turnSeconds * 1000));
  const overdue = await (await get(AgentsRows).current()).findBy(RunningTurnRow, { startedAt });
  const reason = `The turn reached its time limit of ${lengthOf(turnSeconds)}, so it was stopped.`;
  return overdue.map(({ turn }) => endTurn(turn, { status: 'failed', reason }));
});
