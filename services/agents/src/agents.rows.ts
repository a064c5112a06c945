import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { Turn } from '#contracts';
import { projection, readModel } from '#eventing';

@Entity('running_turn')
export class RunningTurnRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') computerId!: string;
  @Column('text', { nullable: true }) workerRun!: string | null;
  @Column('jsonb') turn!: Turn;
}

class CreateAgents1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      'CREATE TABLE running_turn (id text PRIMARY KEY, "computerId" text NOT NULL, "workerRun" text, turn jsonb NOT NULL)',
    );
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE running_turn');
  }
}

const runningTurns = projection({
  'lane.turn-started': ({ data: { turn } }, rows) =>
    rows.insert(RunningTurnRow, { id: turn.id, computerId: turn.computerId, workerRun: null, turn }),
  'lane.turn-claimed': ({ data: { turnId, workerRun } }, rows) => rows.update(RunningTurnRow, turnId, { workerRun }),
  'lane.turn-ended': ({ data: { turn } }, rows) => rows.delete(RunningTurnRow, turn.id),
});

export class AgentsRows extends readModel({
  name: 'agents',
  tables: [RunningTurnRow],
  migrations: [CreateAgents1798156800000],
  projections: [runningTurns],
}) {}
