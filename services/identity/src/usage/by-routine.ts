import { In, type EntityManager } from 'typeorm';
import { ListRoutines, type Periods, type UsageReport } from '#contracts';
import type { Context } from '#eventing';
import type { Selection } from './totals.js';
import { UsageRow } from './usage.rows.js';

interface Reckoning {
  rows: EntityManager;
  firstDay: string;
  periodsOf(selection: Selection): Promise<Periods>;
}

/** Those that no longer exist have lost their names, and are counted together. */
export async function usageByRoutine(
  personId: string,
  { rows, firstDay, periodsOf }: Reckoning,
  { send }: Context,
): Promise<UsageReport['routines']> {
  const spenders = await rows
    .createQueryBuilder(UsageRow, 'turn')
    .select('DISTINCT turn."routineId"', 'id')
    .where('turn."personId" = :personId AND turn.day >= :firstDay AND turn."routineId" IS NOT NULL', {
      personId,
      firstDay,
    })
    .getRawMany<{ id: string }>();
  if (!spenders.length) return [];
  const names = new Map((await send(new ListRoutines({ owner: personId }))).map((one) => [one.routineId, one.name]));
  const ids = spenders.map(({ id }) => id);
  const gone = ids.filter((id) => !names.has(id));
  const groups = [
    ...ids.filter((id) => names.has(id)).map((id) => ({ name: names.get(id), ids: [id] })),
    ...(gone.length ? [{ name: undefined, ids: gone }] : []),
  ];
  return Promise.all(
    groups.map(async ({ name, ids }) => ({ name, ...(await periodsOf([{ personId, routineId: In(ids) }])) })),
  );
}
