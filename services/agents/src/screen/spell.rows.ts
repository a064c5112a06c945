import { Column, Entity, PrimaryColumn, type EntityManager, type MigrationInterface, type QueryRunner } from 'typeorm';
import { projection } from '#eventing';
import type { Spell } from './spells.js';

const SPELLS_KEPT = 100;

/** When people drove a computer, which is time that no limit holds against its agent. */
@Entity('driven_computer')
export class DrivenRow {
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') spells!: Spell[];
}

export class AddDrivenComputers1798297100000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE driven_computer (id text PRIMARY KEY, spells jsonb NOT NULL)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE driven_computer');
  }
}

export const drivenComputers = projection({
  'screen.taken': ({ streamId: id, time }, rows) =>
    rows.change(DrivenRow, id, (row) => ({ id, spells: [...(row?.spells ?? []), { from: time }].slice(-SPELLS_KEPT) })),
  'screen.handed-back': ({ streamId: id, time }, rows) =>
    rows.change(DrivenRow, id, (row) => row && { id, spells: row.spells.map((spell) => ({ to: time, ...spell })) }),
});

export const spellsOn = async (computerId: string, rows: EntityManager): Promise<Spell[]> =>
  (await rows.findOneBy(DrivenRow, { id: computerId }))?.spells ?? [];
