import { DeliverPolicy, headers as newHeaders, millis, StorageType } from 'nats';
import { EVENTS, type Connection } from '../connection.js';
import { Heading, Line } from './copy-format.js';
import { streamNames } from './scan.js';

const AT_ONCE = 32;
const WRITE_MS = 60_000;

/** Makes a stream anew from its copy, in place of any that has its name. */
export async function copyIn(connection: Connection, lines: AsyncIterable<string>): Promise<void> {
  const { streams, consumers } = connection.manager;
  const reader = lines[Symbol.asyncIterator]();
  const { config, positions } = Heading.parse(JSON.parse((await reader.next()).value));
  if ((await streamNames(connection)).includes(config.name)) await streams.delete(config.name);
  await streams.add({ ...config, storage: StorageType.File, num_replicas: connection.replicas });

  const oldest = config.max_age ? Date.now() - millis(config.max_age) : -Infinity;
  let stored = 0;
  const waiting: Line[] = [];
  const flush = (): Promise<unknown> => Promise.all(waiting.splice(0).map((line) => store(connection, line, stored++)));
  for await (const text of { [Symbol.asyncIterator]: () => reader }) {
    const line = Line.parse(JSON.parse(text));
    if (Date.parse(line.time) > oldest) waiting.push(line);
    if (waiting.length === AT_ONCE) await flush();
  }
  await flush();

  for (const position of positions) {
    await consumers.add(EVENTS, { ...position, deliver_policy: DeliverPolicy.StartSequence });
  }
}

async function store({ jetstream }: Connection, line: Line, lastSequence: number): Promise<void> {
  const headers = newHeaders();
  for (const [name, value] of Object.entries(line.headers ?? {})) headers.set(name, value);
  const { seq } = await jetstream.publish(line.subject, Buffer.from(line.data, 'base64'), {
    headers,
    timeout: WRITE_MS,
  });
  if (seq !== lastSequence + 1) throw new Error(`something else is writing to ${line.subject}`);
}
