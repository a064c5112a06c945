import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { idFrom } from '#contracts';
import { endingWithUs, Settings } from '#platform';
import { Connection, EVENTS, TEXTS } from '../../libs/eventing/src/connection.js';
import { scanToEnd } from '../../libs/eventing/src/stored/scan.js';
import { findNats } from '../../services/cli/src/programs/server-programs.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import type { Instance } from '../support/instance.js';
import { until } from '../support/until.js';

const ID = /\b[\da-f]{24}\b/g;
const DAY_MS = 86_400_000;

interface Message {
  subject: string;
  text: string;
}

/** What some real work stored, to be repeated under new ids. */
export interface Sample {
  messages: Message[];
  ownIds: Set<string>;
  events: number;
}

export async function readAll(log: Connection) {
  const messages: Message[] = [];
  for (const stream of [EVENTS, TEXTS]) {
    for await (const message of scanToEnd(log, stream))
      messages.push({ subject: message.subject, text: message.string() });
  }
  return messages;
}

const idsIn = (messages: Message[]) =>
  new Set(messages.flatMap(({ subject, text }) => `${subject} ${text}`.match(ID) ?? []));

/** Leaves out the aggregates that outlive the work, such as the project: a copy could not keep their snapshots. */
export function sampleOf(before: Message[], after: Message[]): Sample {
  const older = idsIn(before);
  const ownIds = new Set([...idsIn(after)].filter((id) => !older.has(id)));
  const messages = after.filter(({ subject }) => subject.match(ID)?.some((id) => ownIds.has(id)));
  const commits = messages.filter(({ subject }) => subject.startsWith(EVENTS));
  return { messages, ownIds, events: commits.reduce((sum, { text }) => sum + JSON.parse(text).events.length, 0) };
}

/** The same work with its own ids, threads and task number, on one of the last 365 days. */
function copyOf({ messages, ownIds }: Sample, copy: number): Message[] {
  const daysAgo = 1 + (copy % 365);
  const renamed = new Map([...ownIds].map((id) => [id, idFrom(id, copy)]));
  const rename = (text: string) => text.replace(ID, (id) => renamed.get(id) ?? id);
  const earlier = (day: string) => new Date(Date.parse(day) - daysAgo * DAY_MS).toISOString().slice(0, 10);
  return messages.map(({ subject, text }) => ({
    subject: rename(subject),
    text: rename(text)
      .replace(/(?<=")\d{4}-\d\d-\d\d(?=["T])/g, earlier)
      .replace(/\b\d{10}(?=\.\d{6}\b)/g, (seconds) => String(Number(seconds) - (copy + 1) * 1000))
      .replace(/"number":1\b/g, `"number":${copy + 1000}`),
  }));
}

export async function appendCopies(log: Connection, sample: Sample, from: number, to: number) {
  for (let copy = from; copy < to; copy++) {
    await Promise.all(
      copyOf(sample, copy).map(({ subject, text }) => log.jetstream.publish(subject, Buffer.from(text))),
    );
  }
  // A reactor with no consumer starts at the end of the log, so nothing acts on the copies.
  for await (const { name } of log.manager.consumers.list(EVENTS)) await log.manager.consumers.delete(EVENTS, name);
}

/** Opens a stopped instance's log on a server that does not sync each write. */
export async function withUnsyncedLog<T>({ home, env }: Instance, use: (log: Connection) => Promise<T>) {
  const { path } = await findNats(new Settings(env).cache);
  const port = await freePort();
  const args = ['--jetstream', '--store_dir', join(home, 'nats'), '--addr', '127.0.0.1', '--port', String(port)];
  const server = spawn('setpriv', endingWithUs(path, args), { stdio: 'ignore' });
  const exited = once(server, 'exit');
  try {
    const log = await until('NATS', () => Connection.open(`nats://127.0.0.1:${port}`).catch(() => undefined));
    return await use(log).finally(() => log.close());
  } finally {
    server.kill('SIGINT');
    await exited;
  }
}
