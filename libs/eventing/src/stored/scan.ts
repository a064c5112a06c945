import type { StoredMsg } from 'nats';
import { EVENTS, TEXTS, type Connection } from '../connection.js';

// This many of the largest messages still fit in what the server will queue for one client.
const AT_ONCE = 32;

/** The log, the texts, the buckets and the object store. */
export async function streamNames({ manager }: Connection): Promise<string[]> {
  const names: string[] = [];
  for await (const name of manager.streams.names()) names.push(name);
  return names.filter((name) => [EVENTS, TEXTS, 'OBJ_blobs'].includes(name) || name.startsWith('KV_'));
}

/** A stream's messages in order, up to `last`. Each is asked for by itself, so a damaged one is a gap and not a hang. */
export async function* scan(
  connection: Connection,
  stream: string,
  last: number,
  after = 0,
): AsyncGenerator<StoredMsg> {
  while (after < last) {
    const first = await connection.next(stream, '>', after);
    if (!first || first.seq > last) return;
    after = Math.min(first.seq + AT_ONCE - 1, last);
    const others = Array.from({ length: after - first.seq }, (_, index) => ({ seq: first.seq + 1 + index }));
    const found = await Promise.all(others.map((request) => connection.message(stream, request)));
    yield* [first, ...found.filter((message) => message !== undefined)];
  }
}

/** Goes on until it has caught up, since a value that is replaced during the scan moves to the end of its stream. */
export async function* scanToEnd(connection: Connection, stream: string): AsyncIterable<StoredMsg> {
  for (let after = 0; ;) {
    const { last_seq: last } = (await connection.manager.streams.info(stream)).state;
    if (last <= after) return;
    yield* scan(connection, stream, last, after);
    after = last;
  }
}
