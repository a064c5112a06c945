import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { projection, type RowBatch } from '#eventing';
import { keyOf } from './workspace.js';

@Entity('membership')
export class MembershipRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspaceId!: string;
  @Column('text') personId!: string;
}

/** An invitation that is still open. */
@Entity('invitation')
export class InvitationRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspaceId!: string;
  @Column('text') invitee!: string;
}

export class CreateInvitations1798156800001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE invitation (id text PRIMARY KEY, "workspaceId" text NOT NULL, invitee text NOT NULL);
      CREATE INDEX ON invitation (invitee);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE invitation');
  }
}

const join = (rows: RowBatch, workspaceId: string, personId: string): void =>
  rows.insert(MembershipRow, { id: `${workspaceId}/${personId}`, workspaceId, personId });

export const workspaceRows = projection({
  'workspace.created': ({ streamId, data }, rows) => join(rows, streamId, data.owner),
  'workspace.member-added': ({ streamId, data }, rows) => join(rows, streamId, data.personId),
  'workspace.member-removed': ({ streamId, data }, rows) => rows.delete(MembershipRow, `${streamId}/${data.personId}`),
  'workspace.invited': ({ streamId: workspaceId, data: { invitationId, to } }, rows) =>
    rows.insert(InvitationRow, { id: `${workspaceId}/${invitationId}`, workspaceId, invitee: keyOf(to) }),
  'workspace.invitation-closed': ({ streamId, data }, rows) =>
    rows.delete(InvitationRow, `${streamId}/${data.invitationId}`),
});
