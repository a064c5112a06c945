import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { ComputerEvent } from '#contracts';
import { onEvery, projection, readModel } from '#eventing';
import { evolve, stopsAt, type Computer } from './computer.state.js';

@Entity('computer')
export class ComputerRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') status!: Computer['status'];
  /** When it is due to stop. Set while no turn uses it. */
  @Column('timestamptz', { nullable: true }) idleUntil!: Date | null;
  @Column('jsonb') state!: Computer;
}

class CreateComputers1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE computer (id text PRIMARY KEY, status text NOT NULL, "idleUntil" timestamptz, state jsonb NOT NULL);
      CREATE INDEX ON computer (status);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE computer');
  }
}

const computers = projection(
  onEvery(ComputerEvent, (event, rows) =>
    rows.change(ComputerRow, event.streamId, (row) => {
      const state = evolve(row?.state, event);
      const idleUntil = stopsAt(state) ?? null;
      return { id: event.streamId, status: state.status, idleUntil, state };
    }),
  ),
);

export class ComputerRows extends readModel({
  name: 'computers',
  tables: [ComputerRow],
  migrations: [CreateComputers1798156800000],
  projections: [computers],
}) {}
