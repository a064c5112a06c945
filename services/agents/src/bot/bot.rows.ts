import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { botComputer, type Turn } from '#contracts';
import { projection, readModel, sequenceColumn, type Recorded, type RowBatch } from '#eventing';

/** A turn of a bot's that waits or runs. */
@Entity('open_turn')
export class OpenTurnRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') botId!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('boolean') running!: boolean;
  @Column('jsonb') turn!: Turn;
}

@Entity('open_card')
export class OpenCardRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') botId!: string;
  @Column(sequenceColumn) sequence!: number;
}

/** A bot's own computer, or that of a thread which others read. */
@Entity('bot_computer')
export class BotComputerRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') botId!: string;
  @Column('boolean') awake!: boolean;
  /** Why its latest start failed. */
  @Column('text', { nullable: true }) failure!: string | null;
}

/** Where in the log a bot was last stopped. */
@Entity('last_stop')
export class LastStopRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
}

class CreateBots1798295312250 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE open_turn (
        id text PRIMARY KEY, "botId" text NOT NULL, sequence bigint NOT NULL, running boolean NOT NULL,
        turn jsonb NOT NULL
      );
      CREATE TABLE open_card (id text PRIMARY KEY, "botId" text NOT NULL, sequence bigint NOT NULL);
      CREATE TABLE bot_computer (id text PRIMARY KEY, "botId" text NOT NULL, awake boolean NOT NULL, failure text);
      CREATE INDEX ON bot_computer ("botId");
      CREATE TABLE last_stop (id text PRIMARY KEY, sequence bigint NOT NULL);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE open_turn, open_card, bot_computer, last_stop');
  }
}

const turns = projection({
  'lane.turn-queued': ({ sequence, data: { turn } }, rows) => {
    if (turn.agent.kind !== 'bot') return;
    rows.insert(OpenTurnRow, { id: turn.id, botId: turn.agent.botId, sequence, running: false, turn });
  },
  'lane.turn-started': ({ data: { turn } }, rows) => rows.update(OpenTurnRow, turn.id, { running: true }),
  'lane.turn-ended': ({ data: { turn } }, rows) => rows.delete(OpenTurnRow, turn.id),
});

const cards = projection({
  'approval.requested': ({ streamId: id, sequence, data: { turn } }, rows) => {
    if (turn.agent.kind === 'bot') rows.insert(OpenCardRow, { id, botId: turn.agent.botId, sequence });
  },
  'approval.closed': ({ streamId }, rows) => rows.delete(OpenCardRow, streamId),
});

const noteComputer = (id: string, botId: string, rows: RowBatch): void =>
  rows.change(BotComputerRow, id, (row) => row ?? { id, botId, awake: false, failure: null });

const switchOff = ({ streamId }: Recorded, rows: RowBatch): void =>
  rows.update(BotComputerRow, streamId, { awake: false });

const computers = projection({
  'bot.created': ({ streamId }, rows) => noteComputer(botComputer(streamId), streamId, rows),
  'lane.turn-queued': ({ data: { turn } }, rows) => {
    if (turn.agent.kind === 'bot') noteComputer(turn.computerId, turn.agent.botId, rows);
  },
  'computer.started': ({ streamId }, rows) => rows.update(BotComputerRow, streamId, { awake: true, failure: null }),
  'computer.start-failed': ({ streamId, data }, rows) =>
    rows.update(BotComputerRow, streamId, { awake: false, failure: data.reason }),
  'computer.stopped': switchOff,
  'computer.removed': switchOff,
});

const stops = projection({
  'bot.stopped': ({ streamId: id, sequence }, rows) => rows.insert(LastStopRow, { id, sequence }),
});

export class BotRows extends readModel({
  name: 'bots',
  tables: [OpenTurnRow, OpenCardRow, BotComputerRow, LastStopRow],
  migrations: [CreateBots1798295312250],
  projections: [turns, cards, computers, stops],
}) {}
