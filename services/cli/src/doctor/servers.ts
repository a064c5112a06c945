import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { EventingAdmin } from '#eventing';
import { messageOf, natsAddressOf, SERVICES, Settings } from '#platform';
import { check, DEADLINE_MS, failed, passed, skipped, type Finding, type Outcome } from '../checks/finding.js';
import { runningOn } from '../home/run-record.js';
import { withServers } from '../home/with-servers.js';
import type { ServerUrls } from '../servers/servers.js';
import { withServices } from '../services/with-services.js';

const hostOf = (url = ''): string => new URL(url).host;

const lookAtNats = (settings: Settings): Promise<Outcome> =>
  withServices(settings, {}, async ({ get }) => {
    const answers = `JetStream answers at ${natsAddressOf(settings.natsUrl ?? '').hosts.join(', ')}`;
    const { replicas, short } = (await get(EventingAdmin).replication()) ?? {};
    if (!short) return passed(answers);
    if (replicas === 1) {
      return failed('one server of the cluster holds each stream', 'Set ADJUTANT_NATS_REPLICAS to 3, and restart.');
    }
    if (!short.length) return passed(`${answers}, with ${replicas} replicas of each stream`);
    return failed(
      `fewer than ${replicas} replicas are in step for ${short.join(', ')}`,
      'Start every NATS server and let it catch up. If that is not enough, restart a copy of Adjutant.',
    );
  });

async function lookAtPostgres({ databaseUrl }: Settings): Promise<Outcome> {
  const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis: DEADLINE_MS });
  client.on('error', () => undefined);
  try {
    await client.connect();
    const { rows } = await client.query<{ may: boolean }>(
      "SELECT has_database_privilege(current_database(), 'CREATE') AS may",
    );
    if (rows[0]?.may) return passed(`it answers at ${hostOf(databaseUrl)}`);
    return failed('its user cannot create schemas', 'Grant that user CREATE on the database in DATABASE_URL.');
  } finally {
    await client.end();
  }
}

const lookAtServices = (settings: Settings): Promise<Outcome> =>
  withServices(settings, {}, async ({ get }) => {
    const [unready, parked] = await Promise.all([
      get(EventingAdmin).unready([...SERVICES]),
      get(EventingAdmin).parked(),
    ]);
    if (unready.length) return failed(unready.join('; '), `See ${join(settings.home, 'logs', 'services.log')}`);
    if (parked.length) return failed(`${parked.length} events keep failing`, '`adjutant status` gives the reasons.');
    return passed('all are ready');
  });

/** A home with no data yet is left as it is, and servers in the scratch home show that they can run. */
export async function checkServers(given: Settings, scratchServers: () => Promise<ServerUrls>): Promise<Finding[]> {
  const fix = (variable: string): string => `Check ${variable} if you set it, or else see ${join(given.home, 'logs')}`;
  const look = async (settings: Settings): Promise<Finding[]> => [
    await check('NATS', fix('NATS_URL'), () => lookAtNats(settings)),
    await check('PostgreSQL', fix('DATABASE_URL'), () => lookAtPostgres(settings)),
    await check('Services', 'Mend NATS first.', async () =>
      runningOn(given.home) ? lookAtServices(settings) : skipped('Adjutant is not running'),
    ),
  ];
  try {
    if (given.natsUrl ?? existsSync(join(given.home, 'nats'))) return await withServers(given, look);
    const { natsUrl, databaseUrl } = await scratchServers();
    return await look(
      new Settings({ ...process.env, NATS_URL: natsUrl, DATABASE_URL: given.databaseUrl ?? databaseUrl }),
    );
  } catch (error) {
    return [{ name: 'Servers', ...failed(messageOf(error), 'Mend that, and run `adjutant doctor` again.') }];
  }
}
