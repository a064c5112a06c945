import { startServices } from '#eventing';
import { Settings } from '#platform';
import { MIDDAY_ZONE } from './midday.js';
import type { Servers } from './servers.js';

/** Runs the given Nest modules in this process, on real NATS and PostgreSQL. */
export const runServices = (
  servers: Servers,
  services: Parameters<typeof startServices>[0]['services'],
  env: Record<string, string | undefined> = {},
  options = {},
) =>
  startServices({
    settings: new Settings({
      ADJUTANT_HOME: servers.home,
      ADJUTANT_BWRAP: process.env.ADJUTANT_BWRAP,
      ADJUTANT_COMPUTERS: 'sandbox',
      ADJUTANT_TIME_ZONE: MIDDAY_ZONE,
      NATS_URL: servers.natsUrl,
      DATABASE_URL: servers.databaseUrl,
      ADJUTANT_PREPARE_SECONDS: '86400',
      // Many tests leave their turns running.
      ADJUTANT_TURNS_AT_ONCE: '1000',
      ...env,
    }),
    services,
    ...options,
  });
