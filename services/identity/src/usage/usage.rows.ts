import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { Usage } from '#contracts';
import { projection, readModel, sequenceColumn, type Recorded, type RowBatch } from '#eventing';

/** What one turn used on one day. */
@Entity('usage')
export class UsageRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') turnId!: string;
  @Column('text') day!: string;
  @Column('text') personId!: string;
  @Column('text', { nullable: true }) botId!: string | null;
  @Column('text', { nullable: true }) routineId!: string | null;
  @Column('text', { nullable: true }) workspaceId!: string | null;
  @Column('text', { nullable: true }) projectId!: string | null;
  @Column('text', { nullable: true }) taskId!: string | null;
  @Column('jsonb') usage!: Usage;
}

/** A workspace that has a cap. */
@Entity('capped')
export class CappedRow {
  @PrimaryColumn('text') id!: string;
}

class CreateUsage1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE usage (
        id text PRIMARY KEY, sequence bigint NOT NULL, "turnId" text NOT NULL, day text NOT NULL,
        "personId" text NOT NULL, "botId" text, "workspaceId" text, "projectId" text, "taskId" text,
        usage jsonb NOT NULL
      );
      CREATE INDEX ON usage (sequence);
      CREATE INDEX ON usage ("personId", day);
      CREATE INDEX ON usage ("workspaceId", day);
      CREATE INDEX ON usage ("taskId");
      CREATE TABLE capped (id text PRIMARY KEY);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE usage, capped');
  }
}

class AddRoutine1798296161492 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE usage ADD "routineId" text');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE usage DROP "routineId"');
  }
}

class IndexTurns1798500000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE INDEX usage_turn ON usage ("turnId")');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX usage_turn');
  }
}

export const NO_USAGE: Usage = { calls: 0, estimatedCalls: 0, input: 0, output: 0, cached: 0 };

export const plus = (a: Usage, b: Usage): Usage => ({
  calls: a.calls + b.calls,
  estimatedCalls: a.estimatedCalls + b.estimatedCalls,
  input: a.input + b.input,
  output: a.output + b.output,
  cached: a.cached + b.cached,
});

type CallEvent = Recorded<'usage.call-begun'> | Recorded<'usage.call-ended'>;

function add({ streamId: turnId, sequence, data: { entry } }: CallEvent, change: Usage, rows: RowBatch): void {
  const id = `${turnId}/${entry.day}`;
  const { day, personId, botId = null, routineId = null, workspaceId = null, projectId = null, taskId = null } = entry;
  const first = {
    id,
    sequence,
    turnId,
    day,
    personId,
    botId,
    routineId,
    workspaceId,
    projectId,
    taskId,
    usage: NO_USAGE,
  };
  rows.change(UsageRow, id, (row = first) => ({ ...row, usage: plus(row.usage, change) }));
}

const usageRows = projection({
  'usage.call-begun': (event, rows) => add(event, { calls: 1, estimatedCalls: 1, ...event.data.tokens }, rows),
  'usage.call-ended': (event, rows) => {
    const { tokens, replaces, estimated } = event.data;
    const correction = {
      calls: 0,
      estimatedCalls: estimated ? 0 : -1,
      input: tokens.input - replaces.input,
      output: tokens.output - replaces.output,
      cached: tokens.cached - replaces.cached,
    };
    add(event, correction, rows);
  },
  'caps.changed': ({ streamId: id, data }, rows) =>
    rows.change(CappedRow, id, () => ((data.workspace ?? data.member) ? { id } : undefined)),
});

export class UsageRows extends readModel({
  name: 'usage',
  tables: [UsageRow, CappedRow],
  migrations: [CreateUsage1798156800000, AddRoutine1798296161492, IndexTurns1798500000000],
  projections: [usageRows],
}) {}
