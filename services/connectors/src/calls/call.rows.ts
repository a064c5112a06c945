import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { CallOutcome, ConnectorCall } from '#contracts';
import { projection, readModel, sequenceColumn, type Recorded } from '#eventing';

@Entity('call')
export class CallRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') workspaceId!: string;
  @Column('text', { nullable: true }) projectId!: string | null;
  @Column('timestamptz') at!: Date;
  /** Unset while the call is on its way. */
  @Column('text', { nullable: true }) outcome!: CallOutcome | null;
  @Column('jsonb') call!: ConnectorCall;
}

class CreateCalls1798226400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE call (
        id text PRIMARY KEY, sequence bigint NOT NULL, "workspaceId" text NOT NULL, "projectId" text,
        at timestamptz NOT NULL, outcome text, call jsonb NOT NULL
      );
      CREATE INDEX ON call ("workspaceId", sequence);
      CREATE INDEX ON call ("projectId", sequence) WHERE "projectId" IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE call');
  }
}

const rowOf = ({ data, sequence, time }: Recorded<'calls.begun' | 'calls.refused'>): CallRow => ({
  id: data.id,
  sequence,
  workspaceId: data.workspaceId,
  projectId: data.projectId ?? null,
  at: new Date(time),
  outcome: null,
  call: data,
});

const log = projection({
  'calls.begun': (event, rows) => rows.insert(CallRow, rowOf(event)),
  'calls.refused': (event, rows) => rows.insert(CallRow, { ...rowOf(event), outcome: 'refused' }),
  'calls.ended': ({ data: { id, outcome } }, rows) => rows.update(CallRow, id, { outcome }),
});

export class CallRows extends readModel({
  name: 'connector_calls',
  tables: [CallRow],
  migrations: [CreateCalls1798226400000],
  projections: [log],
}) {}
