import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { Stall } from '#contracts';
import { projection, sequenceColumn } from '#eventing';

/** By conversation. */
@Entity('stall')
export class StallRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') turnId!: string;
  @Column('text') requester!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('jsonb') stall!: Stall;
}

export class CreateStalls1798300000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE stall (
        id text PRIMARY KEY, "turnId" text NOT NULL, requester text NOT NULL, sequence bigint NOT NULL,
        stall jsonb NOT NULL
      );
      CREATE INDEX ON stall (requester, sequence);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE stall');
  }
}

export const stallRows = projection({
  'lane.turn-ended': ({ sequence, data: { turn, outcome } }, rows) => {
    // A task asks how to go on by itself, and a routine shows its own last outcome.
    if (outcome.status !== 'failed' || turn.audience.kind !== 'thread' || turn.routine) return;
    const stall = { turn, reason: outcome.reason ?? '' };
    rows.insert(StallRow, { id: turn.conversationId, turnId: turn.id, requester: turn.requester, sequence, stall });
  },
  'lane.turn-queued': ({ data: { turn } }, rows) => rows.delete(StallRow, turn.conversationId),
  'lane.turn-started': ({ data: { turn } }, rows) => rows.delete(StallRow, turn.conversationId),
  'project.tasks-closed': ({ streamId }, rows) =>
    rows.afterwards((manager) =>
      manager.query("DELETE FROM stall WHERE stall #>> '{turn,agent,projectId}' = $1", [streamId]),
    ),
  'stall.dismissed': ({ streamId, data }, rows) =>
    rows.change(StallRow, data.conversationId, (row) => (row?.turnId === streamId ? undefined : row)),
});
