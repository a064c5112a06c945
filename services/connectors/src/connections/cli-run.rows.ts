import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { CliRunView } from '#contracts';
import { projection, readModel, sequenceColumn } from '#eventing';

@Entity('run')
export class CliRunRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') personId!: string;
  @Column('jsonb') run!: CliRunView;
}

class CreateCliRuns1798600000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE run (id text PRIMARY KEY, sequence bigint NOT NULL, "personId" text NOT NULL, run jsonb NOT NULL);
      CREATE INDEX ON run ("personId", sequence);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE run');
  }
}

const cliRunRows = projection({
  'cli-run.begun': ({ streamId: id, sequence, time: at, data }, rows) =>
    rows.insert(CliRunRow, { id, sequence, personId: data.personId, run: { ...data, id, at } }),
  'cli-run.ended': ({ streamId: id, data: { exitCode } }, rows) =>
    rows.change(CliRunRow, id, (row) => row && { ...row, run: { ...row.run, exitCode } }),
});

export class CliRunRows extends readModel({
  name: 'cli_runs',
  tables: [CliRunRow],
  migrations: [CreateCliRuns1798600000000],
  projections: [cliRunRows],
}) {}
