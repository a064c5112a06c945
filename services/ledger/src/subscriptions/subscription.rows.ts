import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { SubscriptionEvent } from '#contracts';
import { onEvery, projection, readModel, sequenceColumn, type RowBatch } from '#eventing';
import { evolveSubscription, type Subscription } from './state.js';

@Entity('subscription')
export class SubscriptionRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') projectId!: string;
  @Column('boolean') isSchedule!: boolean;
  @Column('timestamptz', { nullable: true }) nextAt!: Date | null;
  /** Without its memory, which only the aggregate needs. */
  @Column('jsonb') state!: Subscription;
}

class CreateSubscriptions1798500000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE subscription (
        id text PRIMARY KEY, sequence bigint NOT NULL, "projectId" text NOT NULL, "isSchedule" boolean NOT NULL,
        "nextAt" timestamptz, state jsonb NOT NULL
      );
      CREATE INDEX ON subscription ("projectId");
      CREATE INDEX ON subscription ("nextAt");
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE subscription');
  }
}

const subscriptionRows = projection(
  onEvery(SubscriptionEvent, (event, rows: RowBatch) =>
    rows.change(SubscriptionRow, event.streamId, (row) => {
      const state = evolveSubscription(row?.state, event);
      if (!state || state.isClosed) return undefined;
      return {
        id: event.streamId,
        sequence: row?.sequence ?? event.sequence,
        projectId: state.projectId,
        isSchedule: 'cron' in state.timing,
        nextAt: state.nextAt ? new Date(state.nextAt) : null,
        state: { ...state, memory: undefined },
      };
    }),
  ),
);

export class SubscriptionRows extends readModel({
  name: 'subscriptions',
  tables: [SubscriptionRow],
  migrations: [CreateSubscriptions1798500000000],
  projections: [subscriptionRows],
}) {}
