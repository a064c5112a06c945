import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { JobKind, TurnTerms } from '#contracts';
import { projection, readModel } from '#eventing';

/** The terms of the latest turn of a conversation, or of a task's engineer or verifier. */
@Entity('latest_terms')
export class LatestTermsRow {
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') terms!: TurnTerms;
}

export const jobRowId = (taskId: string, kind: JobKind): string => `${taskId}/${kind}`;

class CreatePayer1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE latest_terms (id text PRIMARY KEY, terms jsonb NOT NULL)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE latest_terms');
  }
}

const latestTerms = projection({
  'payer.chosen': ({ data: { conversationId, job, ...terms } }, rows) =>
    rows.insert(LatestTermsRow, { id: job ? jobRowId(job.taskId, job.kind) : conversationId, terms }),
});

export class PayerRows extends readModel({
  name: 'payer',
  tables: [LatestTermsRow],
  migrations: [CreatePayer1798156800000],
  projections: [latestTerms],
}) {}
