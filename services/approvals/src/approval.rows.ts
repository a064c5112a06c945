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
  /** Set while the card waits and its reminder is still to come. */
  @Column('timestamptz', { nullable: true }) remindAt!: Date | null;
  /** The task of the grant that was given on this card, until the grant ends. */
  @Column('text', { nullable: true }) grantsTask!: string | null;
  @Column('text', { nullable: true }) underGrant!: string | null;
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

class AddGrantsAndReminders1798210800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE approval ADD "remindAt" timestamptz, ADD "grantsTask" text, ADD "underGrant" text;
      CREATE INDEX ON approval ("remindAt") WHERE "remindAt" IS NOT NULL;
      CREATE INDEX ON approval ("grantsTask") WHERE "grantsTask" IS NOT NULL;
      CREATE INDEX ON approval ("underGrant") WHERE "underGrant" IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE approval DROP "remindAt", DROP "grantsTask", DROP "underGrant"');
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
          remindAt: state.status === 'pending' && state.remindAt && !state.reminded ? new Date(state.remindAt) : null,
          grantsTask: state.grant && !state.grant.ended ? state.grant.taskId : null,
          underGrant: state.underGrant?.id ?? null,
          state,
        }
      );
    }),
  ),
);

export class ApprovalRows extends readModel({
  name: 'approvals',
  tables: [ApprovalRow],
  migrations: [CreateApprovals1798156800000, AddGrantsAndReminders1798210800000],
  projections: [approvals],
}) {}
