import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { Turn } from '#contracts';
import { projection, readModel } from '#eventing';
import { AddBackgroundCommands1798295429076, backgroundCommands, BackgroundRow } from './background/background.rows.js';
import { AddDrivenComputers1798297100000, drivenComputers, DrivenRow } from './screen/spell.rows.js';
import { CreateStalls1798300000000, StallRow, stallRows } from './stall/stall.rows.js';

@Entity('running_turn')
export class RunningTurnRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') computerId!: string;
  @Column('text', { nullable: true }) workerRun!: string | null;
  @Column('timestamptz') startedAt!: Date;
  @Column('jsonb') turn!: Turn;
}

@Entity('waiting_turn')
export class WaitingTurnRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') laneId!: string;
  @Column('text') since!: string;
  @Column('boolean') paused!: boolean;
}

class CreateAgents1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE running_turn (
        id text PRIMARY KEY, "computerId" text NOT NULL, "workerRun" text, "startedAt" timestamptz NOT NULL,
        turn jsonb NOT NULL
      );
      CREATE TABLE waiting_turn (id text PRIMARY KEY, "laneId" text NOT NULL, since text NOT NULL, paused boolean NOT NULL);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE running_turn, waiting_turn');
  }
}

const waitingTurns = projection({
  'lane.turn-queued': ({ streamId: laneId, time, data: { turn, since = time } }, rows) =>
    rows.insert(WaitingTurnRow, { id: turn.id, laneId, since, paused: false }),
  'lane.turn-paused': ({ data: { turn } }, rows) => rows.update(WaitingTurnRow, turn.id, { paused: true }),
  'lane.turn-resumed': ({ data: { turn } }, rows) => rows.update(WaitingTurnRow, turn.id, { paused: false }),
  'lane.turn-started': ({ data: { turn } }, rows) => rows.delete(WaitingTurnRow, turn.id),
  'lane.turn-steered': ({ data: { turn } }, rows) => rows.delete(WaitingTurnRow, turn.id),
  'lane.turn-ended': ({ data: { turn } }, rows) => rows.delete(WaitingTurnRow, turn.id),
});

const runningTurns = projection({
  'lane.turn-started': ({ time, data: { turn } }, rows) => {
    const { id, computerId } = turn;
    rows.insert(RunningTurnRow, { id, computerId, workerRun: null, startedAt: new Date(time), turn });
  },
  'lane.turn-claimed': ({ data: { turnId, workerRun } }, rows) => rows.update(RunningTurnRow, turnId, { workerRun }),
  'lane.turn-ended': ({ data: { turn } }, rows) => rows.delete(RunningTurnRow, turn.id),
});

export class AgentsRows extends readModel({
  name: 'agents',
  tables: [StallRow, RunningTurnRow, WaitingTurnRow, BackgroundRow, DrivenRow],
  migrations: [
    CreateAgents1798156800000,
    CreateStalls1798300000000,
    AddBackgroundCommands1798295429076,
    AddDrivenComputers1798297100000,
  ],
  projections: [stallRows, runningTurns, waitingTurns, backgroundCommands, drivenComputers],
}) {}
