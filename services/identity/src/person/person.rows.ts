import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { projection } from '#eventing';

@Entity('person')
export class PersonRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') name!: string;
  @Column('text', { nullable: true }) githubLogin!: string | null;
  @Column('text', { nullable: true }) githubId!: string | null;
}

/** A person who has a code to enter. */
@Entity('sign_in')
export class SignInRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') attemptId!: string;
}

export class CreateSignIns1798156800010 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE sign_in (id text PRIMARY KEY, "attemptId" text NOT NULL)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE sign_in');
  }
}

const SIGNED_OUT = { githubLogin: null, githubId: null };

export const personRows = projection({
  'person.registered': ({ streamId: id, data: { name } }, rows) => rows.insert(PersonRow, { id, name, ...SIGNED_OUT }),
  'person.code-issued': ({ streamId: id, data: { attemptId } }, rows) => rows.insert(SignInRow, { id, attemptId }),
  'person.sign-in-failed': ({ streamId }, rows) => rows.delete(SignInRow, streamId),
  'person.signed-in': ({ streamId, data: { github, attemptId } }, rows) => {
    rows.update(PersonRow, streamId, { githubLogin: github.login, githubId: String(github.id) });
    if (attemptId) rows.delete(SignInRow, streamId);
  },
  'person.signed-out': ({ streamId }, rows) => rows.update(PersonRow, streamId, SIGNED_OUT),
});
