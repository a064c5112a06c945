import pg from 'pg';
import { messageOf, OperatorError } from '#platform';
import { knownReadModels } from '../admin.js';
import { Buckets } from '../buckets.js';
import { EVENTS, type Connection } from '../connection.js';
import { LogCheck } from './log-check.js';
import { reactorPositions } from './positions.js';
import { scan, streamNames } from './scan.js';

export interface Verdict {
  messages: number;
  aggregates: number;
  damage: string[];
}

interface Reader {
  name: string;
  reached: number;
}

/** Reads everything that is stored. It may run beside the services. */
export async function verify(connection: Connection, databaseUrl: string | undefined): Promise<Verdict> {
  // A log that has lost its end looks whole, except to what had already read further.
  const readers = [...(await projections(connection, databaseUrl)), ...(await reactors(connection))];
  const last = await connection.lastSequence();
  const furthest = readers.toSorted((a, b) => b.reached - a.reached)[0];
  const damage =
    furthest && furthest.reached > last
      ? [`The log ends at message ${last}, but ${furthest.name} had reached ${furthest.reached}`]
      : [];

  const check = new LogCheck();
  for await (const message of scan(connection, EVENTS, last)) damage.push(...check.read(message));
  damage.push(...check.end(last));

  for (const name of await streamNames(connection)) {
    const count = name === EVENTS ? 0 : await unreadableIn(connection, name);
    if (count > 0) damage.push(`The stream ${name} has lost ${count} of its messages`);
  }
  return { messages: last, aggregates: check.aggregates, damage };
}

/** These streams have gaps by design, so what can be read is counted against what the server says it holds. */
async function unreadableIn(connection: Connection, stream: string): Promise<number> {
  const before = (await connection.manager.streams.info(stream)).state;
  let readable = 0;
  const messages = scan(connection, stream, before.last_seq);
  while (!(await messages.next()).done) readable++;
  const after = (await connection.manager.streams.info(stream)).state;
  const addedMeanwhile = after.last_seq - before.last_seq;
  return Math.max(0, after.messages - addedMeanwhile - readable) + (after.lost?.msgs?.length ?? 0);
}

const reactors = async (connection: Connection): Promise<Reader[]> =>
  (await reactorPositions(connection)).map(({ durable_name, opt_start_seq }) => ({
    name: `the reactor ${durable_name}`,
    reached: opt_start_seq - 1,
  }));

const UNDEFINED_TABLE = '42P01';

async function projections(connection: Connection, connectionString: string | undefined): Promise<Reader[]> {
  const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
  await client.connect().catch((error: unknown) => {
    throw new OperatorError(`Cannot connect to PostgreSQL: ${messageOf(error)}`);
  });
  try {
    const readers: Reader[] = [];
    for (const name of await knownReadModels(new Buckets(connection)).values()) {
      const found = await client
        .query<{ sequence: string }>(`SELECT sequence FROM ${client.escapeIdentifier(name)}.checkpoint`)
        .catch((error: pg.DatabaseError) => (error.code === UNDEFINED_TABLE ? undefined : Promise.reject(error)));
      readers.push({ name: `the ${name} projections`, reached: Number(found?.rows[0]?.sequence ?? 0) });
    }
    return readers;
  } finally {
    await client.end();
  }
}
