import { Column, Entity, PrimaryColumn, type EntityManager } from 'typeorm';
import type { MigrationInterface, QueryRunner } from 'typeorm';
import { isQuiet, replyIn, textOwnerOf, type Thread, type Turn } from '#contracts';
import { projection, readModel, searchable, SEARCHABLE_COLUMNS, SearchableRow, sequenceColumn } from '#eventing';
import type { Recorded, RowBatch } from '#eventing';
import { findNoteText } from '../notes/note-text.js';

/** A note, a person's message, or an agent's reply to them. */
@Entity('passage')
export class PassageRow extends SearchableRow {
  @Column('text') kind!: 'note' | 'message' | 'reply';
  @Column(sequenceColumn) sequence!: number;
  /** The note or conversation that it is part of. */
  @Column('text') wholeId!: string;
  /** The bot or project that its text is filed under. */
  @Column('text') keeper!: string;
  @Column('boolean') inProject!: boolean;
  @Column('jsonb', { nullable: true }) thread!: Thread | null;
}

@Entity('deleted_bot')
class DeletedBotRow {
  @PrimaryColumn('text') id!: string;
}

@Entity('deleted_project')
class DeletedProjectRow {
  @PrimaryColumn('text') id!: string;
}

class CreateMemory1798295347201 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE passage (
        ${SEARCHABLE_COLUMNS}, kind text NOT NULL, sequence bigint NOT NULL, "wholeId" text NOT NULL,
        keeper text NOT NULL, "inProject" boolean NOT NULL, thread jsonb
      );
      CREATE INDEX ON passage USING gin (vector);
      CREATE INDEX ON passage ("personId", "wholeId", sequence);
      CREATE INDEX ON passage (keeper);
      CREATE TABLE deleted_bot (id text PRIMARY KEY);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE passage, deleted_bot');
  }
}

class AddDeletedProjects1798297253848 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE deleted_project (id text PRIMARY KEY)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE deleted_project');
  }
}

const dropPassagesOfDeletedProjects = (manager: EntityManager): Promise<unknown> =>
  manager.query('DELETE FROM passage USING deleted_project WHERE keeper = deleted_project.id AND "inProject"');

const dropPassagesOfDeletedBots = (manager: EntityManager): Promise<unknown> =>
  manager.query('DELETE FROM passage USING deleted_bot WHERE keeper = deleted_bot.id AND NOT "inProject"');

function add(rows: RowBatch, passage: PassageRow): void {
  rows.insert(PassageRow, passage);
  // A turn can end after its bot or project is deleted, and before its texts are purged.
  rows.afterwards(passage.inProject ? dropPassagesOfDeletedProjects : dropPassagesOfDeletedBots);
}

function addWords(
  rows: RowBatch,
  { time, sequence }: Recorded,
  turn: Turn,
  kind: 'message' | 'reply',
  text = '',
): void {
  const { id, agent, audience, requester: personId, conversationId: wholeId } = turn;
  if (!text || audience.kind !== 'thread') return;
  const thread = { channel: audience.channel, ts: audience.ts };
  const place = { personId, wholeId, thread, keeper: textOwnerOf(agent), inProject: agent.kind !== 'bot' };
  add(rows, { id: `${kind}-${id}`, kind, at: new Date(time), sequence, ...place, ...searchable('', text) });
}

const conversations = projection({
  'lane.turn-queued': async (event, rows, { texts }) => {
    const { turn, restOf } = event.data;
    // Any other prompt is Adjutant's own, such as a card's outcome.
    if (turn.messageTs && !restOf) addWords(rows, event, turn, 'message', await texts.find(turn.prompt));
  },
  'lane.turn-ended': async (event, rows, { transcripts }) => {
    const { turn } = event.data;
    if (turn.audience.kind !== 'thread' || isQuiet(turn)) return;
    addWords(rows, event, turn, 'reply', replyIn(await transcripts.read(turn)));
  },
  'project.deleted': ({ streamId: id }, rows) => {
    rows.insert(DeletedProjectRow, { id });
    rows.afterwards(dropPassagesOfDeletedProjects);
  },
  'bot.deleted': ({ streamId: id }, rows) => {
    rows.insert(DeletedBotRow, { id });
    rows.afterwards(dropPassagesOfDeletedBots);
  },
});

const notes = projection({
  'notebook.note-written': async ({ streamId: keeper, sequence, data }, rows, { texts }) => {
    const note = await findNoteText(data.text, texts);
    if (!note) return;
    const { noteId: id, owner: personId, at } = data;
    const place = { personId, wholeId: id, thread: null, keeper, inProject: false };
    add(rows, { id, kind: 'note', at: new Date(at), sequence, ...place, ...searchable(note.name, note.body) });
  },
  'notebook.note-deleted': ({ data }, rows) => rows.delete(PassageRow, data.noteId),
});

/** Apart from the rows that turns wait on, because reading and indexing text is slow. */
export class MemoryRows extends readModel({
  name: 'memory',
  tables: [PassageRow, DeletedBotRow, DeletedProjectRow],
  migrations: [CreateMemory1798295347201, AddDeletedProjects1798297253848],
  projections: [conversations, notes],
}) {}
