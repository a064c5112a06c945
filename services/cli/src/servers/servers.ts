import type { Settings } from '#platform';
import type { Supervisor } from '../supervisor/supervisor.js';
import { startNats } from './nats.js';
import { startPostgres } from './postgres.js';

export interface ServerUrls {
  natsUrl: string;
  databaseUrl: string;
}

/** The operator's servers where set, else embedded ones that keep their data in the home. */
export async function ensureServers(settings: Settings, supervisor: Supervisor): Promise<ServerUrls> {
  return {
    natsUrl: settings.natsUrl ?? (await startNats(settings, supervisor)),
    databaseUrl: settings.databaseUrl ?? (await startPostgres(settings, supervisor)),
  };
}
