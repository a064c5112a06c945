import type { MigrationInterface, QueryRunner } from 'typeorm';
import { readModel } from '#eventing';
import { HandoffRow, handoffRows } from './handoff/handoff.rows.js';
import { ProjectRow, projectRows } from './project/project.rows.js';
import { TaskRow, taskRows } from './task/task.rows.js';

class CreateLedger1798156800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE project (
        id text PRIMARY KEY, "workspaceId" text NOT NULL, name text NOT NULL, repo text NOT NULL,
        "repoKey" text NOT NULL, "createdBy" text NOT NULL, channel text
      );
      CREATE INDEX ON project ("workspaceId");
      CREATE INDEX ON project ("repoKey");
      CREATE INDEX ON project (channel);

      CREATE TABLE task (
        id text PRIMARY KEY, sequence bigint NOT NULL, "projectId" text NOT NULL, number integer NOT NULL,
        status text NOT NULL, requester text NOT NULL, "repoKey" text NOT NULL, branch text NOT NULL,
        state jsonb NOT NULL
      );
      CREATE INDEX ON task (sequence);
      CREATE INDEX ON task ("projectId", number);
      CREATE INDEX ON task (requester, sequence);
      CREATE INDEX ON task ("repoKey", branch);
      CREATE INDEX ON task (sequence) WHERE state @> '{"jobs": [{"status": "waiting", "paused": true}]}';

      CREATE TABLE handoff (
        id text PRIMARY KEY, sequence bigint NOT NULL, "taskId" text NOT NULL, source text NOT NULL,
        "followUps" integer NOT NULL, state jsonb NOT NULL
      );
      CREATE INDEX ON handoff (sequence);
      CREATE INDEX ON handoff ("taskId");
      CREATE INDEX ON handoff (source, sequence);
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE project, task, handoff');
  }
}

class AddTaskActivity1798300000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE task ADD "activeAt" timestamptz NOT NULL DEFAULT now()');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE task DROP "activeAt"');
  }
}

class IndexTaskThreads1798400000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('CREATE INDEX task_state ON task USING gin (state jsonb_path_ops)');
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX task_state');
  }
}

export class LedgerRows extends readModel({
  name: 'ledger',
  tables: [ProjectRow, TaskRow, HandoffRow],
  migrations: [CreateLedger1798156800000, AddTaskActivity1798300000000, IndexTaskThreads1798400000000],
  projections: [projectRows, taskRows, handoffRows],
}) {}
