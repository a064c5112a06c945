import { readlinkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { HomeKey, isAlive, readIfPresent, writePrivateFile } from '#platform';
import { isLocked } from '../system/lock.js';

const known = z.object({ pid: z.int().positive(), started: z.string() });

const Servers = z.object({ natsUrl: z.string(), databaseUrl: z.string() });

const Stored = z.object({
  owner: known,
  /** The process namespace in which these pids hold. */
  namespace: z.string().optional(),
  /** False for a command that has started the servers only for its own while. */
  serving: z.boolean(),
  processes: z.array(known.extend({ name: z.string() })),
  /** Sealed, since the URLs hold passwords. */
  servers: z.string().optional(),
});

/** What runs on a home: how other commands reach it, and what to clean up if its owner is killed. */
export type RunRecord = Omit<z.infer<typeof Stored>, 'servers'> & { servers?: z.infer<typeof Servers> };

const SEALED_AS = 'supervisor.json';

const pathIn = (home: string): string => join(home, 'supervisor.json');

export const lockIn = (home: string): string => join(home, 'supervisor.lock');

const ownNamespace = (): string => readlinkSync('/proc/self/ns/pid');

/** Written in another container that shares the home, whose processes cannot be seen from here. */
export const isFromElsewhere = ({ namespace }: Pick<RunRecord, 'namespace'>): boolean =>
  namespace !== undefined && namespace !== ownNamespace();

export const ownerLives = (home: string, record: Pick<RunRecord, 'owner' | 'namespace'>): boolean =>
  isFromElsewhere(record) ? isLocked(lockIn(home)) : isAlive(record.owner);

/** Needs no key, so what a killed start left running is ended whatever else has been lost. */
export function readRunRecord(home: string): z.infer<typeof Stored> | undefined {
  const text = readIfPresent(pathIn(home));
  try {
    return Stored.parse(JSON.parse(text ?? ''));
  } catch {
    return undefined;
  }
}

export function writeRunRecord(home: string, record: RunRecord): void {
  const servers = record.servers && new HomeKey(home).seal(SEALED_AS, JSON.stringify(record.servers));
  writePrivateFile(pathIn(home), JSON.stringify({ ...record, namespace: ownNamespace(), servers }));
}

export const removeRunRecord = (home: string): void => rmSync(pathIn(home), { force: true });

/** The record of the `adjutant start` that is running on this home, if one is. */
export function runningOn(home: string): RunRecord | undefined {
  const record = readRunRecord(home);
  if (!record?.serving || !ownerLives(home, record)) return undefined;
  const opened = record.servers && new HomeKey(home).unseal(SEALED_AS, record.servers);
  return { ...record, servers: opened ? Servers.parse(JSON.parse(opened)) : undefined };
}
