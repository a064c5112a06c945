import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { TimetableEvent, type Routine } from '#contracts';
import { onEvery, projection, readModel, sequenceColumn, type RowBatch } from '#eventing';
import { dueAtOf, evolveRoutine } from './routine.js';

const NEWS_KEPT = 5;

@Entity('routine')
export class RoutineRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') botId!: string;
  @Column('text') owner!: string;
  @Column('timestamptz', { nullable: true }) dueAt!: Date | null;
  @Column('boolean') held!: boolean;
  @Column('boolean') running!: boolean;
  @Column('jsonb') routine!: Routine;
}

/** `name` and `news` refer to texts. A check that keeps failing has a `failure` in place of news. */
interface Said {
  name: string;
  at: string;
  news?: string;
  failure?: string;
}

/** What checks have said in one conversation's thread. */
@Entity('check_news')
export class CheckNewsRow {
  @PrimaryColumn('text') id!: string;
  @Column('jsonb') said!: Said[];
}

class CreateRoutines1798295522746 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE routine (
        id text PRIMARY KEY, sequence bigint NOT NULL, "botId" text NOT NULL, owner text NOT NULL,
        "dueAt" timestamptz, held boolean NOT NULL, running boolean NOT NULL, routine jsonb NOT NULL
      );
      CREATE INDEX ON routine (owner);
      CREATE INDEX ON routine ("dueAt");
      CREATE INDEX ON routine (id) WHERE running;
      CREATE TABLE check_news (id text PRIMARY KEY, said jsonb NOT NULL);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE routine, check_news');
  }
}

const routineRows = projection(
  onEvery(TimetableEvent, (event, rows: RowBatch) =>
    rows.change(RoutineRow, event.data.routineId, (row) => {
      const routine = evolveRoutine(row?.routine, event);
      if (!routine) return undefined;
      const dueAt = dueAtOf(routine);
      return {
        id: routine.routineId,
        sequence: row?.sequence ?? event.sequence,
        botId: event.streamId,
        owner: routine.owner,
        dueAt: dueAt ? new Date(dueAt) : null,
        held: Boolean(routine.held),
        running: routine.run?.stage === 'running',
        routine,
      };
    }),
  ),
);

const note = (id: string, said: Said, rows: RowBatch): void =>
  rows.change(CheckNewsRow, id, (row) => ({ id, said: [...(row?.said ?? []), said].slice(-NEWS_KEPT) }));

const newsRows = projection({
  'timetable.news-reported': ({ time: at, data: { origin, name, news } }, rows) =>
    note(origin.conversationId, { name, at, news }, rows),
  'timetable.check-failing': ({ time: at, data: { origin, name, reason = '' } }, rows) =>
    note(origin.conversationId, { name, at, failure: reason }, rows),
});

export class RoutineRows extends readModel({
  name: 'routines',
  tables: [RoutineRow, CheckNewsRow],
  migrations: [CreateRoutines1798295522746],
  projections: [routineRows, newsRows],
}) {}
