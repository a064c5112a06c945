import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { projection, readModel } from '#eventing';
import {
  CreateInvitations1798156800001,
  InvitationRow,
  MembershipRow,
  workspaceRows,
} from './workspace/workspace.rows.js';

@Entity('person')
export class PersonRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text', { nullable: true }) githubLogin!: string | null;
  @Column('text', { nullable: true }) githubId!: string | null;
}

class CreateIdentity1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE person (id text PRIMARY KEY, name text NOT NULL, "githubLogin" text, "githubId" text);
      CREATE INDEX ON person ("githubId");
      CREATE TABLE membership (id text PRIMARY KEY, "workspaceId" text NOT NULL, "personId" text NOT NULL);
      CREATE INDEX ON membership ("personId");
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE person, membership');
  }
}

const people = projection({
  'person.registered': ({ streamId: id, data: { name } }, rows) =>
    rows.insert(PersonRow, { id, name, githubLogin: null, githubId: null }),
  'person.signed-in': ({ streamId, data: { github } }, rows) =>
    rows.update(PersonRow, streamId, { githubLogin: github.login, githubId: String(github.id) }),
});

export class IdentityRows extends readModel({
  name: 'identity',
  tables: [PersonRow, MembershipRow, InvitationRow],
  migrations: [CreateIdentity1798156800000, CreateInvitations1798156800001],
  projections: [people, workspaceRows],
}) {}
