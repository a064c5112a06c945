import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Settings } from '#platform';
import { ensureServers } from '../../services/cli/src/servers/servers.js';
import { Supervisor } from '../../services/cli/src/supervisor/supervisor.js';

export interface Servers {
  natsUrl: string;
  databaseUrl: string;
  home: string;
  /** Stops both servers and removes the home. */
  stop(): Promise<void>;
}

/** The product's embedded NATS and PostgreSQL, on a new home. */
export async function startServers(): Promise<Servers> {
  const home = await mkdtemp(join(tmpdir(), 'adjutant-'));
  const supervisor = new Supervisor(home);
  const stop = async () => {
    await supervisor.stop();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  };
  try {
    const settings = new Settings({ ADJUTANT_HOME: home, ADJUTANT_CACHE: process.env.ADJUTANT_CACHE });
    return { ...(await ensureServers(settings, supervisor)), home, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
