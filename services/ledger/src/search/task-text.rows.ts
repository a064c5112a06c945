import { Column, Entity, type MigrationInterface, type QueryRunner } from 'typeorm';
import { projection, readModel, searchable, SEARCHABLE_COLUMNS, SearchableRow } from '#eventing';
import type { Recorded, RowBatch } from '#eventing';

/** A task's title, and what was asked and found in it. It is searched by whoever the task is for. */
@Entity('task_text')
export class TaskTextRow extends SearchableRow {
  @Column('text') projectId!: string;
}

class CreateTaskSearch1798295347201 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE task_text (${SEARCHABLE_COLUMNS}, "projectId" text NOT NULL);
      CREATE INDEX ON task_text USING gin (vector);
      CREATE INDEX ON task_text ("personId");
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE task_text');
  }
}

const paragraphs = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n\n');

function extend(
  rows: RowBatch,
  { streamId, time }: Recorded,
  { title, more }: { title?: string; more?: string },
): void {
  if (!title && !more) return;
  rows.change(
    TaskTextRow,
    streamId,
    (row) => row && { ...row, at: new Date(time), ...searchable(title ?? row.title, paragraphs(row.body, more)) },
  );
}

const taskTexts = projection({
  'task.opened': async ({ streamId: id, time, data }, rows, { texts }) => {
    const { projectId, requester: personId, title, acceptance, detail } = data;
    const body = paragraphs(await texts.find(detail), acceptance && `Done when: ${acceptance}`);
    rows.insert(TaskTextRow, { id, projectId, personId, at: new Date(time), ...searchable(title, body) });
  },
  'task.detail-added': async (event, rows, { texts }) =>
    extend(rows, event, { more: await texts.find(event.data.detail) }),
  'task.answered': async (event, rows, { texts }) => extend(rows, event, { more: await texts.find(event.data.answer) }),
  'task.retitled': (event, rows) => extend(rows, event, event.data),
  'task.status-changed': (event, rows) => extend(rows, event, { more: event.data.question }),
  'task.verdict-reported': (event, rows) =>
    extend(rows, event, { more: `Verdict (${event.data.result}): ${event.data.summary}` }),
  'task.project-deleted': ({ streamId }, rows) => rows.delete(TaskTextRow, streamId),
  'task.orphaned': ({ streamId, data }, rows) => rows.update(TaskTextRow, streamId, { personId: data.requester }),
  'task.taken-over': ({ streamId, data }, rows) => rows.update(TaskTextRow, streamId, { personId: data.requester }),
});

/** Apart from the ledger's rows, which jobs wait on. */
export class TaskSearchRows extends readModel({
  name: 'task_search',
  tables: [TaskTextRow],
  migrations: [CreateTaskSearch1798295347201],
  projections: [taskTexts],
}) {}
