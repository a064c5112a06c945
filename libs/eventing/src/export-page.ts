import type { Type } from '@nestjs/common';
import { MoreThan, type ColumnOptions, type EntityManager } from 'typeorm';
import type { ExportPage } from '#contracts';

// Small, because a page must fit in one NATS message.
const PAGE_SIZE = 10;

/** The driver gives a bigint as text; a log sequence is far within a safe number. */
export const sequenceColumn: ColumnOptions = {
  type: 'bigint',
  transformer: { to: (value: unknown) => value, from: Number },
};

/** One page of a table whose rows carry the sequence of the event that made them. */
export async function exportPage<R extends { sequence: number }>(
  rows: EntityManager,
  table: Type<R>,
  after: number,
  show: (row: R) => Record<string, unknown> | Promise<Record<string, unknown>>,
): Promise<ExportPage> {
  const page = (await rows.find<{ sequence: number }>(table, {
    where: { sequence: MoreThan(after) },
    order: { sequence: 'ASC' },
    take: PAGE_SIZE,
  })) as R[];
  return { rows: await Promise.all(page.map(async (row) => show(row))), next: page[PAGE_SIZE - 1]?.sequence };
}
