import { Connection } from '../connection.js';
import { copyIn } from './copy-in.js';
import { copyOut, type StreamCopy, type Tally } from './copy-out.js';
import { verify, type Verdict } from './verify.js';

/** Everything in NATS as a whole, for an operator's commands. */
export interface StoredData {
  hasEvents(): Promise<boolean>;
  copyOut(tally: Tally): AsyncIterable<StreamCopy>;
  copyIn(lines: AsyncIterable<string>): Promise<void>;
  verify(): Promise<Verdict>;
}

export async function withStoredData<T>(
  { natsUrl, natsReplicas, databaseUrl }: { natsUrl?: string; natsReplicas?: number; databaseUrl?: string },
  work: (data: StoredData) => Promise<T>,
): Promise<T> {
  const connection = await Connection.open(natsUrl, natsReplicas);
  return work({
    hasEvents: async () => (await connection.lastSequence()) > 0,
    copyOut: (tally) => copyOut(connection, tally),
    copyIn: (lines) => copyIn(connection, lines),
    verify: () => verify(connection, databaseUrl),
  }).finally(() => connection.close());
}
