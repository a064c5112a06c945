import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { PlanEvent, type PlanNeed, type PlanSummary } from '#contracts';
import { onEvery, projection, readModel, sequenceColumn, type RowBatch } from '#eventing';
import { evolvePlan } from './evolve-plan.js';
import type { Plan } from './state.js';
import { needsOf, summaryOf } from './view.js';

/** A deleted project's rows stay, so that its plans can be found and stopped. No member lists them. */
@Entity('plan')
export class PlanRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') projectId!: string;
  @Column('integer') number!: number;
  @Column('text') status!: string;
  @Column('text') requester!: string;
  /** These two are beside the state so that a list need not read it. */
  @Column('jsonb') summary!: PlanSummary;
  @Column('jsonb', { nullable: true }) needs!: PlanNeed[] | null;
  @Column('jsonb') state!: Plan;
}

class CreatePlans1798600000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE plan (
        id text PRIMARY KEY, sequence bigint NOT NULL, "projectId" text NOT NULL, number integer NOT NULL,
        status text NOT NULL, requester text NOT NULL, summary jsonb NOT NULL, needs jsonb, state jsonb NOT NULL
      );
      CREATE INDEX ON plan (sequence);
      CREATE INDEX ON plan ("projectId", number);
      CREATE INDEX ON plan (requester, sequence) WHERE needs IS NOT NULL;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE plan');
  }
}

const planRows = projection(
  onEvery(PlanEvent, (event, rows: RowBatch) =>
    rows.change(PlanRow, event.streamId, (row) => {
      const state = evolvePlan(row?.state, event);
      if (!state) return undefined;
      const [summary, needs] = [summaryOf(event.streamId, state), needsOf(event.streamId, state)];
      const { id, projectId, number, status, requester } = summary;
      const sequence = row?.sequence ?? event.sequence;
      return { id, sequence, projectId, number, status, requester, summary, needs: needs.length ? needs : null, state };
    }),
  ),
);

export class PlanRows extends readModel({
  name: 'plans',
  tables: [PlanRow],
  migrations: [CreatePlans1798600000000],
  projections: [planRows],
}) {}
