import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import type { BackgroundCommand } from '#contracts';
import { projection } from '#eventing';

@Entity('background_command')
export class BackgroundRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') computerId!: string;
  @Column('text') requester!: string;
  @Column('timestamptz') recordedAt!: Date;
  @Column('jsonb') command!: BackgroundCommand;
}

export class AddBackgroundCommands1798295429076 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE background_command (
        id text PRIMARY KEY, "computerId" text NOT NULL, requester text NOT NULL, "recordedAt" timestamptz NOT NULL,
        command jsonb NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE background_command');
  }
}

export const backgroundCommands = projection({
  'background.started': ({ streamId: id, time, data }, rows) => {
    const { computerId, requester } = data.turn;
    rows.insert(BackgroundRow, { id, computerId, requester, recordedAt: new Date(time), command: { id, ...data } });
  },
  'background.ended': ({ streamId }, rows) => rows.delete(BackgroundRow, streamId),
});
