import { Column, Entity, PrimaryColumn, type MigrationInterface, type QueryRunner } from 'typeorm';
import { laneOf } from '#contracts';
import { projection, readModel, type Recorded, type RowBatch } from '#eventing';

/** A computer of a project's coordinator, engineers or verifiers. Each serves one lane. */
@Entity('project_computer')
export class ProjectComputerRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') projectId!: string;
  @Column('text') laneId!: string;
  @Column('text') status!: 'on' | 'off' | 'removed';
}

class CreateProjectComputers1798297253848 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE project_computer (
        id text PRIMARY KEY, "projectId" text NOT NULL, "laneId" text NOT NULL, status text NOT NULL
      );
      CREATE INDEX ON project_computer ("projectId", status);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE project_computer');
  }
}

const becomes =
  (status: ProjectComputerRow['status']) =>
  ({ streamId }: Recorded, rows: RowBatch): void =>
    rows.update(ProjectComputerRow, streamId, { status });

const computers = projection({
  'lane.turn-queued': ({ data: { turn } }, rows) => {
    if (turn.agent.kind === 'bot') return;
    const fresh = { id: turn.computerId, projectId: turn.agent.projectId, laneId: laneOf(turn) };
    rows.change(ProjectComputerRow, fresh.id, (row): ProjectComputerRow =>
      row?.status === 'on' ? row : { ...fresh, status: 'off' },
    );
  },
  'computer.start-wanted': becomes('on'),
  'computer.start-failed': becomes('off'),
  'computer.stopped': becomes('off'),
  'computer.removed': becomes('removed'),
});

export class ProjectRows extends readModel({
  name: 'project_computers',
  tables: [ProjectComputerRow],
  migrations: [CreateProjectComputers1798297253848],
  projections: [computers],
}) {}
