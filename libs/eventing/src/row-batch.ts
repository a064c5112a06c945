import type { Type } from '@nestjs/common';
import { In, type EntityManager } from 'typeorm';

export interface Row {
  id: string;
}

type Change<R> = (row: R | undefined) => R | undefined;
type Step = (manager: EntityManager) => Promise<unknown>;

/** Gathers a batch's changes, then reads and writes each table once. */
export class RowBatch {
  private readonly tables = new Map<Type<Row>, Map<string, Change<Row>[]>>();
  private readonly lastSteps = new Set<Step>();

  get isEmpty(): boolean {
    return this.tables.size === 0 && this.lastSteps.size === 0;
  }

  insert<R extends Row>(table: Type<R>, row: NoInfer<R>): void {
    this.change(table, row.id, () => row);
  }

  update<R extends Row>(table: Type<R>, id: string, fields: Partial<NoInfer<R>>): void {
    this.change(table, id, (row) => row && { ...row, ...fields });
  }

  delete<R extends Row>(table: Type<R>, id: string): void {
    this.change(table, id, () => undefined);
  }

  /** For a row that depends on what it was. Returning nothing deletes it. */
  change<R extends Row>(table: Type<R>, id: string, change: Change<NoInfer<R>>): void {
    const rows = this.tables.get(table) ?? new Map<string, Change<Row>[]>();
    const changes = rows.get(id) ?? [];
    changes.push(change as unknown as Change<Row>);
    this.tables.set(table, rows.set(id, changes));
  }

  /** For rows that are not known by id. It runs once, after all the batch's other changes, even those of later events. */
  afterwards(step: Step): void {
    this.lastSteps.add(step);
  }

  async write(manager: EntityManager): Promise<void> {
    for (const [table, changes] of this.tables) {
      const found = await manager.findBy(table, { id: In([...changes.keys()]) });
      const before = new Map(found.map((row) => [row.id, row]));
      const kept: Row[] = [];
      const gone: string[] = [];
      for (const [id, steps] of changes) {
        const row = steps.reduce((current, step) => step(current), before.get(id));
        if (row) kept.push(storable(row) as Row);
        else if (before.has(id)) gone.push(id);
      }
      if (kept.length) await manager.upsert(table, kept, ['id']);
      if (gone.length) await manager.delete(table, gone);
    }
    for (const step of this.lastSteps) await step(manager);
  }
}

/** PostgreSQL refuses NUL and half a surrogate pair, and one such title would stop a projection for good. */
function storable(value: unknown): unknown {
  if (typeof value === 'string') return value.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
  if (Array.isArray(value)) return value.map(storable);
  if (!value || typeof value !== 'object' || value instanceof Date) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, storable(field)]));
}
