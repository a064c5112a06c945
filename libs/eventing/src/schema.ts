import type { Type } from '@nestjs/common';
import { DataSource, type EntityManager, type MigrationInterface } from 'typeorm';
import { logger, messageOf, OperatorError } from '#platform';
import type { RowBatch } from './row-batch.js';
import type { Row } from './table-rows.js';

const log = logger('postgres');

export interface SchemaDefinition {
  /** The service's name, which is also its PostgreSQL schema. */
  name: string;
  tables: Type<Row>[];
  /** They run with the schema first on the search path, so their SQL needs no prefix. */
  migrations: Type<MigrationInterface>[];
}

/** One service's tables, and the checkpoint that says how far into the log they reach. */
export class Schema {
  private readonly source: DataSource;
  private readonly name: string;

  constructor({ name, tables, migrations }: SchemaDefinition, url: string | undefined) {
    if (!url) throw new OperatorError('DATABASE_URL is not set');
    this.name = name;
    this.source = new DataSource({
      type: 'postgres',
      url,
      schema: name,
      entities: tables,
      migrations,
      poolSize: 5,
      installExtensions: false,
      connectTimeoutMS: 10_000,
      extra: { options: `-c search_path=${name}` },
      poolErrorHandler: (error) => log.debug({ schema: name }, messageOf(error)),
    });
  }

  get manager(): EntityManager {
    return this.source.manager;
  }

  async open(): Promise<void> {
    await this.source.initialize().catch((error: unknown) => {
      throw new OperatorError(`Cannot connect to PostgreSQL: ${messageOf(error)}`);
    });
  }

  async close(): Promise<void> {
    if (this.source.isInitialized) await this.source.destroy();
  }

  /** Brings the tables up to date, making them if they are gone, and gives the checkpoint. */
  async migrate(): Promise<number> {
    await this.source.query(`CREATE SCHEMA IF NOT EXISTS "${this.name}"`);
    await this.source.query('CREATE TABLE IF NOT EXISTS checkpoint AS SELECT 0::bigint AS sequence');
    await this.source.runMigrations({ transaction: 'all' });
    const [row] = await this.source.query<{ sequence: string }[]>('SELECT sequence FROM checkpoint');
    return Number(row?.sequence);
  }

  async drop(): Promise<void> {
    await this.source.query(`DROP SCHEMA IF EXISTS "${this.name}" CASCADE`);
  }

  /** The checkpoint moves only from where this writer left it, which shuts out one whose lease has lapsed. */
  async commit(batch: RowBatch, from: number, to: number): Promise<void> {
    await this.source.transaction(async (manager) => {
      const [, moved] = await manager.query<[unknown, number]>(
        'UPDATE checkpoint SET sequence = $1 WHERE sequence = $2',
        [to, from],
      );
      if (moved !== 1) throw new Error(`Another writer has moved the checkpoint of ${this.name}`);
      await batch.write(manager);
    });
  }
}
