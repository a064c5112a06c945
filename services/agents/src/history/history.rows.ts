import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { isJob, textOwnerOf, type Turn, type TurnOutcome } from '#contracts';
import { projection, readModel, sequenceColumn, type Recorded, type RowBatch } from '#eventing';

@Entity('started_turn')
export class StartedTurnRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  /** Its bot or project. */
  @Column('text') ownerId!: string;
  @Column('text') computerId!: string;
  @Column('text') conversationId!: string;
  @Column('text', { nullable: true }) taskId!: string | null;
  @Column('text') startedAt!: string;
  @Column('jsonb') turn!: Turn;
  @Column('jsonb', { nullable: true }) outcome!: TurnOutcome | null;
}

class CreateHistory1798296859699 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE started_turn (
        id text PRIMARY KEY, sequence bigint NOT NULL, "ownerId" text NOT NULL, "computerId" text NOT NULL,
        "conversationId" text NOT NULL, "taskId" text, "startedAt" text NOT NULL, turn jsonb NOT NULL, outcome jsonb
      );
      CREATE INDEX ON started_turn ("computerId", sequence);
      CREATE INDEX ON started_turn ("conversationId", sequence);
      CREATE INDEX ON started_turn ("taskId", sequence);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE started_turn');
  }
}

const forget = ({ streamId: ownerId }: Recorded, rows: RowBatch): void =>
  rows.afterwards((manager) => manager.delete(StartedTurnRow, { ownerId }));

const startedTurns = projection({
  'lane.turn-started': ({ sequence, time: startedAt, data: { turn } }, rows) => {
    const { id, agent, computerId, conversationId } = turn;
    const place = {
      ownerId: textOwnerOf(agent),
      computerId,
      conversationId,
      taskId: isJob(agent) ? agent.taskId : null,
    };
    rows.insert(StartedTurnRow, { id, sequence, ...place, startedAt, turn, outcome: null });
  },
  'lane.turn-ended': ({ data: { turn, outcome } }, rows) => rows.update(StartedTurnRow, turn.id, { outcome }),
  'bot.deleted': forget,
  'project.deleted': forget,
});

/** A read model of its own, so that it is filled from the start of the log. */
export class HistoryRows extends readModel({
  name: 'history',
  tables: [StartedTurnRow],
  migrations: [CreateHistory1798296859699],
  projections: [startedTurns],
}) {}
