import type { Type } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { deleteRows, findRows, upsertRows, type Row } from './table-rows.js';

type Change<R> = (row: R | undefined) => R | undefined;
type Step = (manager: EntityManager) => Promise<unknown>;

interface Changes {
  /** The first change needs the stored row. */
  reads: boolean;
  steps: Change<Row>[];
}

/** Gathers a batch's changes, then reads and writes each table once. */
export class RowBatch {
  private readonly tables = new Map<Type<Row>, Map<string, Changes>>();
  private readonly lastSteps = new Set<Step>();

  /** How many rows it changes. */
  get size(): number {
    return [...this.tables.values()].reduce((sum, rows) => sum + rows.size, 0);
  }

  get isEmpty(): boolean {
    return this.tables.size === 0 && this.lastSteps.size === 0;
  }

  /** Takes over the changes of a later batch. */
  append({ tables, lastSteps }: RowBatch): void {
    for (const [table, rows] of tables) for (const [id, changes] of rows) this.add(table, id, changes);
    for (const step of lastSteps) this.afterwards(step);
  }

  insert<R extends Row>(table: Type<R>, row: NoInfer<R>): void {
    this.add(table, row.id, { reads: false, steps: [() => row] });
  }

  update<R extends Row>(table: Type<R>, id: string, fields: Partial<NoInfer<R>>): void {
    this.change(table, id, (row) => row && { ...row, ...fields });
  }

  delete<R extends Row>(table: Type<R>, id: string): void {
    this.add(table, id, { reads: false, steps: [] });
  }

  /** For a row that depends on what it was. Returning nothing deletes it. */
  change<R extends Row>(table: Type<R>, id: string, change: Change<NoInfer<R>>): void {
    this.add(table, id, { reads: true, steps: [change as unknown as Change<Row>] });
  }

  /** For rows that are not known by id. It runs once, after all the batch's other changes, even those of later events. */
  afterwards(step: Step): void {
    this.lastSteps.add(step);
  }

  async write(manager: EntityManager): Promise<void> {
    for (const [table, changes] of this.tables) {
      const wanted = [...changes].flatMap(([id, { reads }]) => (reads ? [id] : []));
      const before = new Map((await findRows(manager, table, wanted)).map((row) => [row.id, row]));
      const kept: Row[] = [];
      const gone: string[] = [];
      for (const [id, { reads, steps }] of changes) {
        const row = steps.reduce((current, step) => step(current), before.get(id));
        if (row) kept.push(row);
        else if (!reads || before.has(id)) gone.push(id);
      }
      await upsertRows(manager, table, kept);
      await deleteRows(manager, table, gone);
    }
    for (const step of this.lastSteps) await step(manager);
  }

  private add(table: Type<Row>, id: string, changes: Changes): void {
    const rows = this.tables.get(table) ?? new Map<string, Changes>();
    const earlier = rows.get(id);
    if (earlier && changes.reads) earlier.steps.push(...changes.steps);
    else this.tables.set(table, rows.set(id, changes));
  }
}
