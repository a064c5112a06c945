import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { isAlive, readIfPresent, writePrivateFile } from '#platform';

const known = z.object({ pid: z.int().positive(), started: z.string() });

const RunRecord = z.object({
  owner: known,
  /** False for a command that has started the servers only for its own while. */
  serving: z.boolean(),
  processes: z.array(known.extend({ name: z.string() })),
  servers: z.object({ natsUrl: z.string(), databaseUrl: z.string() }).optional(),
});

/** What runs on a home: how other commands reach it, and what to clean up if its owner is killed. */
export type RunRecord = z.infer<typeof RunRecord>;

const pathIn = (home: string): string => join(home, 'supervisor.json');

export function readRunRecord(home: string): RunRecord | undefined {
  const text = readIfPresent(pathIn(home));
  try {
    return RunRecord.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

export const writeRunRecord = (home: string, record: RunRecord): void =>
  writePrivateFile(pathIn(home), JSON.stringify(record));

export const removeRunRecord = (home: string): void => rmSync(pathIn(home), { force: true });

/** The record of the `adjutant start` that is running on this home, if one is. */
export function runningOn(home: string): RunRecord | undefined {
  const record = readRunRecord(home);
  return record?.serving && isAlive(record.owner) ? record : undefined;
}
