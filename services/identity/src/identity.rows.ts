import type { MigrationInterface, QueryRunner } from 'typeorm';
import { readModel } from '#eventing';
import { CreateSignIns1798156800010, PersonRow, personRows, SignInRow } from './person/person.rows.js';
import {
  CreateInvitations1798156800001,
  InvitationRow,
  MembershipRow,
  workspaceRows,
} from './workspace/workspace.rows.js';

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

export class IdentityRows extends readModel({
  name: 'identity',
  tables: [PersonRow, SignInRow, MembershipRow, InvitationRow],
  migrations: [CreateIdentity1798156800000, CreateInvitations1798156800001, CreateSignIns1798156800010],
  projections: [personRows, workspaceRows],
}) {}
