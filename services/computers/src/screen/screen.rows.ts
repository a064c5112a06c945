import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { projection, readModel } from '#eventing';

/** A screen that somebody drives. */
@Entity('driver')
export class DriverRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') viewerId!: string;
}

class CreateDrivers1798297000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE TABLE driver (id text PRIMARY KEY, "viewerId" text NOT NULL)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE driver');
  }
}

const drivers = projection({
  'screen.taken': ({ streamId: id, data: { viewerId } }, rows) => rows.insert(DriverRow, { id, viewerId }),
  'screen.handed-back': ({ streamId }, rows) => rows.delete(DriverRow, streamId),
});

export class DriverRows extends readModel({
  name: 'screens',
  tables: [DriverRow],
  migrations: [CreateDrivers1798297000000],
  projections: [drivers],
}) {}
