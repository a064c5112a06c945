import { ArrayContains, Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { ApprovalEvent, HandoffEvent, ReviewsEvent, TaskEvent, taskOf, tasksTouchedBy } from '#contracts';
import { onEvery, projection, readModel, sequenceColumn, type Recorded, type RowBatch } from '#eventing';
import { branchKeysOf, KEYS } from './keys.js';

/** A copy of one event, filed under each thing whose story it is part of. */
@Entity('entry')
export class EntryRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text', { array: true }) keys!: string[];
  @Column('jsonb') event!: Recorded;
}

class CreateTimeline1798500000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE entry (id text PRIMARY KEY, sequence bigint NOT NULL, keys text[] NOT NULL, event jsonb NOT NULL);
      CREATE INDEX ON entry USING gin (keys);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE entry');
  }
}

function file(rows: RowBatch, event: Recorded, keys: string[]): void {
  if (keys.length) rows.insert(EntryRow, { id: event.id, sequence: event.sequence, keys, event });
}

const taskKeys = (...ids: (string | undefined)[]): string[] => ids.flatMap((id) => (id ? [KEYS.task(id)] : []));

const entries = projection({
  ...onEvery(TaskEvent, (event, rows: RowBatch) => file(rows, event, taskKeys(event.streamId))),
  ...onEvery(ReviewsEvent, (event, rows: RowBatch) => file(rows, event, taskKeys(event.streamId))),
  ...onEvery(HandoffEvent, (event, rows: RowBatch) => file(rows, event, taskKeys(event.data.taskId))),
  ...onEvery(ApprovalEvent, (event, rows: RowBatch) => file(rows, event, [KEYS.card(event.streamId)])),

  'approval.requested': (event, rows) => {
    const { turn, action } = event.data;
    const tasks = taskKeys(taskOf(turn), ...tasksTouchedBy(action));
    file(rows, event, [KEYS.card(event.streamId), KEYS.cardsOf(turn.id), ...tasks, ...branchKeysOf(action)]);
  },
  'lane.turn-queued': (event, rows) =>
    file(rows, event, [KEYS.start(event.data.turn.id), ...taskKeys(taskOf(event.data.turn))]),
  'lane.turn-ended': (event, rows) => file(rows, event, taskKeys(taskOf(event.data.turn))),
  'issue.comment-received': (event, rows) => file(rows, event, [KEYS.comment(event.correlationId)]),
  'person.registered': (event, rows) => file(rows, event, [KEYS.person(event.streamId)]),
  'person.signed-in': (event, rows) => file(rows, event, [KEYS.person(event.streamId)]),
  'task.project-deleted': ({ streamId }, rows) =>
    rows.afterwards((manager) => manager.delete(EntryRow, { keys: ArrayContains(taskKeys(streamId)) })),
});

/** Apart from the ledger's rows, which jobs wait on. It reads no text, so a purge changes nothing in it. */
export class TimelineRows extends readModel({
  name: 'timeline',
  tables: [EntryRow],
  migrations: [CreateTimeline1798500000000],
  projections: [entries],
}) {}
