import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OperatorError, Settings } from '#platform';
import type { ServerUrls } from '../servers/servers.js';
import { Claim, makeHome } from './claim.js';
import { runningOn } from './run-record.js';

export const settingsWith = ({ natsUrl, databaseUrl }: ServerUrls): Settings =>
  new Settings({ ...process.env, NATS_URL: natsUrl, DATABASE_URL: databaseUrl });

/** Lends the servers of the running instance, or starts them for the while if it is stopped. */
export async function withServers<T>(
  settings: Settings,
  work: (settings: Settings, stopped: boolean) => Promise<T>,
): Promise<T> {
  const { home } = settings;
  for (;;) {
    const running = runningOn(home);
    if (running?.servers) return work(settingsWith(running.servers), false);
    if (!running) {
      // A mistyped home must not pass for an empty one.
      if (!settings.natsUrl && !existsSync(join(home, 'nats'))) {
        throw new OperatorError(`${home} holds no data; check ADJUTANT_HOME, or run \`adjutant start\` first`);
      }
      await makeHome(home);
      const claim = await Claim.take(settings, { serving: false });
      if (claim) {
        return claim
          .startServers()
          .then((servers) => work(settingsWith(servers), true))
          .finally(() => claim.release());
      }
    }
    await sleep(200);
  }
}
