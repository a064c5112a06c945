import type { StoredMsg } from 'nats';
import { EVENTS, TEXTS, type Connection } from '../connection.js';
import { Heading, LOST, type Line, type Position } from './copy-format.js';
import { reactorPositions } from './positions.js';
import { scan, scanToEnd, streamNames } from './scan.js';

/** Written before the event that names them, so they are read after the log is cut. */
const CONTENT = [TEXTS, 'OBJ_blobs', 'KV_secrets', 'KV_computer-credentials'];
/** A snapshot relies on the receipts that were written before it. */
const FIRST = 'KV_snapshots';

/** Of the log's messages: how many were copied, and how many of those places were empty. */
export interface Tally {
  messages: number;
  lost: number;
}

export interface StreamCopy {
  name: string;
  lines: AsyncIterable<string>;
}

/**
 * Copies of all the streams, each to be read to its end before the next is asked for. The services need not stop:
 * whatever records progress is read before the log is cut, so it can only lag, and what lags is safe to repeat.
 */
export async function* copyOut(connection: Connection, tally: Tally): AsyncIterable<StreamCopy> {
  const copy = (name: string, lines: AsyncIterable<Line>, positions: Position[] = []): StreamCopy => ({
    name,
    lines: written(connection, name, positions, lines),
  });
  const whole = (name: string): StreamCopy => copy(name, linesOf(scanToEnd(connection, name)));

  const positions = await reactorPositions(connection);
  if ((await streamNames(connection)).includes(FIRST)) yield whole(FIRST);
  // Listed again, since the first snapshot also makes the bucket of receipts.
  for (const name of await streamNames(connection)) {
    if (name.startsWith('KV_') && name !== FIRST && !CONTENT.includes(name)) yield whole(name);
  }

  tally.messages = await connection.lastSequence();
  for (const name of await streamNames(connection)) if (CONTENT.includes(name)) yield whole(name);
  yield copy(EVENTS, logUpTo(connection, tally), positions);
}

async function* written(
  { manager }: Connection,
  name: string,
  positions: Position[],
  lines: AsyncIterable<Line>,
): AsyncIterable<string> {
  const { config } = await manager.streams.info(name);
  yield `${JSON.stringify(Heading.parse({ config, positions }))}\n`;
  for await (const line of lines) yield `${JSON.stringify(line)}\n`;
}

async function* linesOf(messages: AsyncIterable<StoredMsg>): AsyncIterable<Line> {
  for await (const message of messages) yield lineOf(message);
}

async function* logUpTo(connection: Connection, tally: Tally): AsyncIterable<Line> {
  const lost = (): Line => {
    tally.lost++;
    return { subject: LOST, time: new Date().toISOString(), data: '' };
  };
  let sequence = 0;
  for await (const message of scan(connection, EVENTS, tally.messages)) {
    while (++sequence < message.seq) yield lost();
    yield message.subject === LOST ? lost() : lineOf(message);
  }
  while (sequence++ < tally.messages) yield lost();
}

function lineOf({ subject, time, header, data }: StoredMsg): Line {
  // These were conditions of the first write, and would refuse the second.
  const names = header.keys().filter((name) => !/^Nats-(Expected-|Msg-Id)/i.test(name));
  return {
    subject,
    time: time.toISOString(),
    ...(names.length && { headers: Object.fromEntries(names.map((name) => [name, header.get(name)])) }),
    data: Buffer.from(data).toString('base64'),
  };
}
