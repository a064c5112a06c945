import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { projection, readModel, type RowBatch } from '#eventing';

@Entity('person')
export class PersonRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text', { nullable: true }) githubLogin!: string | null;
  @Column('text', { nullable: true }) githubId!: string | null;
}

@Entity('membership')
export class MembershipRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspaceId!: string;
  @Column('text') personId!: string;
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

const join = (rows: RowBatch, workspaceId: string, personId: string): void =>
  rows.insert(MembershipRow, { id: `${workspaceId}/${personId}`, workspaceId, personId });

const people = projection({
  'person.registered': ({ streamId: id, data: { name } }, rows) =>
    rows.insert(PersonRow, { id, name, githubLogin: null, githubId: null }),
  'person.signed-in': ({ streamId, data: { github } }, rows) =>
    rows.update(PersonRow, streamId, { githubLogin: github.login, githubId: String(github.id) }),
  'workspace.created': ({ streamId, data }, rows) => join(rows, streamId, data.owner),
  'workspace.member-added': ({ streamId, data }, rows) => join(rows, streamId, data.personId),
});

export class IdentityRows extends readModel({
  name: 'identity',
  tables: [PersonRow, MembershipRow],
  migrations: [CreateIdentity1798156800000],
  projections: [people],
}) {}
