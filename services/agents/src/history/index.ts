import { ListStartedTurns } from '#contracts';
import { handler } from '#eventing';
import { HistoryRows, StartedTurnRow } from './history.rows.js';

const listStartedTurns = handler(ListStartedTurns, async ({ data: { of, limit } }, { get }) => {
  const rows = await get(HistoryRows).current();
  const found = await rows.find(StartedTurnRow, { where: of, order: { sequence: 'DESC' }, take: limit });
  return found.map(({ turn, startedAt, outcome }) => ({ turn, startedAt, outcome: outcome ?? undefined }));
});

export const historyProviders = [HistoryRows, listStartedTurns];
