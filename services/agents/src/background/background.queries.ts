import type { FindOptionsWhere } from 'typeorm';
import { ListBackgroundCommands, type BackgroundCommand } from '#contracts';
import { handler, type Context } from '#eventing';
import { AgentsRows } from '../agents.rows.js';
import { BackgroundRow } from './background.rows.js';

export async function commandsWhere(
  where: FindOptionsWhere<BackgroundRow>,
  { get }: Context,
): Promise<BackgroundCommand[]> {
  const rows = await (await get(AgentsRows).current()).find(BackgroundRow, { where, order: { recordedAt: 'ASC' } });
  return rows.map(({ command }) => command);
}

export const listBackgroundCommands = handler(ListBackgroundCommands, ({ data }, context) =>
  commandsWhere(data, context),
);
