import pg from 'pg';
import { Settings } from '#platform';
import { withServers } from '../../../services/cli/src/home/with-servers.js';
import type { Instance } from '../../support/instance.js';
import { exportOf } from '../../support/job.js';

const TABLES = `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
  WHERE schemaname NOT IN ('pg_catalog', 'information_schema') AND tablename NOT IN ('checkpoint', 'migrations')`;

/** Every row of every projection, as its table's name and its JSON. */
const rowsOf = ({ env }: Instance) =>
  withServers(new Settings(env), async ({ databaseUrl }) => {
    const database = new pg.Client(databaseUrl);
    await database.connect();
    try {
      const all: string[] = [];
      for (const { name } of (await database.query(TABLES)).rows) {
        const { rows } = await database.query(`SELECT to_jsonb(one)::text AS json FROM ${name} one`);
        for (const { json } of rows) all.push(`${name} ${json}`);
      }
      return new Set(all);
    } finally {
      await database.end();
    }
  });

/** Stops the instance and rebuilds it. Gives how many rows it had, and the first few that differ. */
export async function compareWithRebuild(instance: Instance) {
  await instance.stop();
  // This takes in whatever was stored too late to be projected before the stop.
  await exportOf(instance);
  const before = await rowsOf(instance);
  await instance.cli('rebuild');
  const after = await rowsOf(instance);
  const onlyIn = (one: Set<string>, other: Set<string>) => [...one].filter((row) => !other.has(row)).slice(0, 5);
  const differences = [
    ...onlyIn(before, after).map((row) => `A rebuild lacks the row ${row}`),
    ...onlyIn(after, before).map((row) => `Only a rebuild has the row ${row}`),
  ];
  return { rows: before.size, differences };
}
