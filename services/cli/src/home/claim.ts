import { access, constants, mkdir } from 'node:fs/promises';
import { messageOf, OperatorError, startOf, type Settings } from '#platform';
import { ensureServers, type ServerUrls } from '../servers/servers.js';
import { hasRoomToStart, MEBIBYTES_TO_START, Supervisor } from '../supervisor/supervisor.js';
import { tryLock, type Release } from '../system/lock.js';
import { endProcess } from '../system/end-process.js';
import { lockIn, readRunRecord, removeRunRecord, writeRunRecord } from './run-record.js';

export async function makeHome(home: string): Promise<void> {
  try {
    await mkdir(home, { recursive: true, mode: 0o700 });
    await access(home, constants.W_OK);
  } catch (error) {
    throw new OperatorError(`ADJUTANT_HOME must be a folder that you can write to (${messageOf(error)})`);
  }
}

/** The sole right to run processes on a home. */
export class Claim {
  readonly supervisor: Supervisor;
  private servers?: ServerUrls;

  private constructor(
    private readonly settings: Settings,
    private readonly serving: boolean,
    private readonly unlock: Release,
  ) {
    this.supervisor = new Supervisor(settings.home).on('spawned', () => this.record());
    this.record();
  }

  /** Undefined if another process has the home. Ends whatever a killed one left running. */
  static async take(settings: Settings, { serving }: { serving: boolean }): Promise<Claim | undefined> {
    const unlock = await tryLock(lockIn(settings.home));
    if (!unlock) return undefined;
    for (const leftover of readRunRecord(settings.home)?.processes.reverse() ?? []) await endProcess(leftover);
    if (hasRoomToStart(settings.home)) return new Claim(settings, serving, unlock);
    unlock();
    throw new OperatorError(`the disk of ${settings.home} is full; free at least ${MEBIBYTES_TO_START} MiB`);
  }

  async startServers(): Promise<ServerUrls> {
    this.servers = await ensureServers(this.settings, this.supervisor);
    this.record();
    return this.servers;
  }

  async release(): Promise<void> {
    await this.supervisor.stop();
    removeRunRecord(this.settings.home);
    this.unlock();
  }

  private record(): void {
    writeRunRecord(this.settings.home, {
      owner: { pid: process.pid, started: startOf(process.pid) ?? '' },
      serving: this.serving,
      processes: this.supervisor.processes.map((child) => ({ ...child, started: startOf(child.pid) ?? '' })),
      servers: this.servers,
    });
  }
}
