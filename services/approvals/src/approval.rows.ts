import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { ApprovalEvent, type Approval } from '#contracts';
import { onEvery, projection, readModel, sequenceColumn } from '#eventing';
import { approval } from './approval.js';

@Entity('approval')
export class ApprovalRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') turnId!: string;
  @Column('text') approver!: string;
  @Column('text') status!: string;
  /** Set while a call still holds the turn. */
  @Column('timestamptz', { nullable: true }) parkAt!: Date | null;
  /** Set while the card waits. */
  @Column('timestamptz', { nullable: true }) expiresAt!: Date | null;
  @Column('jsonb') state!: Approval;
}

class CreateApprovals1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE approval (
        id text PRIMARY KEY, sequence bigint NOT NULL, "turnId" text NOT NULL, approver text NOT NULL,
        status text NOT NULL, "parkAt" timestamptz, "expiresAt" timestamptz, state jsonb NOT NULL
      );
      CREATE INDEX ON approval (sequence);
      CREATE INDEX ON approval ("turnId");
      CREATE INDEX ON approval (approver) WHERE status = 'pending';
      CREATE INDEX ON approval ("parkAt") WHERE "parkAt" IS NOT NULL;
      CREATE INDEX ON approval ("expiresAt") WHERE "expiresAt" IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE approval');
  }
}

const approvals = projection(
  onEvery(ApprovalEvent, (event, rows) =>
    rows.change(ApprovalRow, event.streamId, (row) => {
      const state = approval.evolve(row?.state, event);
      return (
        state && {
          id: event.streamId,
          sequence: row?.sequence ?? event.sequence,
          turnId: state.turn.id,
          approver: state.turn.requester,
          status: state.status,
          parkAt: state.parked || state.closed ? null : new Date(state.parkAt),
          expiresAt: state.status === 'pending' ? new Date(state.expiresAt) : null,
          state,
        }
      );
    }),
  ),
);

export class ApprovalRows extends readModel({
  name: 'approvals',
  tables: [ApprovalRow],
  migrations: [CreateApprovals1798156800000],
  projections: [approvals],
}) {}
