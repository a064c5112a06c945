import type { Type } from '@nestjs/common';
import { Any, type EntityManager } from 'typeorm';

// Each statement here has one parameter, however many rows. TypeORM's own upsert has one for each field, and is slow to build.

export interface Row {
  id: string;
}

/** What PostgreSQL would refuse, as JSON writes it: NUL, half a surrogate pair, and a year of five digits. */
const UNSTORABLE = /\\u0000|\\ud[89a-f]|"\+\d{6}-/;

/** This many of the largest rows, which are search's, still fit in the 256 MB of one jsonb value. */
const ROWS_AT_ONCE = 500;

export const findRows = async (manager: EntityManager, table: Type<Row>, ids: string[]): Promise<Row[]> =>
  ids.length ? manager.findBy(table, { id: Any(storable(ids) as string[]) }) : [];

export async function deleteRows(manager: EntityManager, table: Type<Row>, ids: string[]): Promise<void> {
  const { tableName } = manager.dataSource.getMetadata(table);
  if (ids.length) await manager.query(`DELETE FROM "${tableName}" WHERE id = ANY($1)`, [storable(ids)]);
}

export async function upsertRows(manager: EntityManager, table: Type<Row>, rows: Row[]): Promise<void> {
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
    await upsertAtOnce(manager, table, rows.slice(from, from + ROWS_AT_ONCE));
  }
}

async function upsertAtOnce(manager: EntityManager, table: Type<Row>, rows: Row[]): Promise<void> {
  const { tableName, columns } = manager.dataSource.getMetadata(table);
  const names = columns.map(({ databaseName }) => `"${databaseName}"`);
  const json = JSON.stringify(rows);
  await manager.query(
    `INSERT INTO "${tableName}" (${names.join()})
     SELECT ${names.join()} FROM jsonb_populate_recordset(NULL::"${tableName}", $1)
     ON CONFLICT (id) DO UPDATE SET ${names.map((name) => `${name} = EXCLUDED.${name}`).join()}`,
    [UNSTORABLE.test(json) ? JSON.stringify(rows.map(storableRow)) : json],
  );
}

const storableRow = (row: Row): unknown =>
  Object.fromEntries(
    Object.entries(row).map(([column, value]) => [
      column,
      value instanceof Date ? value.toISOString().replace(/^\+0*/, '') : storable(value),
    ]),
  );

/** One title that cannot be stored would stop a projection for good. */
function storable(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
  if (Array.isArray(value)) return value.map(storable);
  if (!value || typeof value !== 'object' || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [storable(key), storable(field)]));
}
