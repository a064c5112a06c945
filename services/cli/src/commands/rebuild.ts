import { EventingAdmin } from '#eventing';
import { SERVICES, type Settings } from '#platform';
import { withServers } from '../home/with-servers.js';
import { loadModules } from '../services/modules.js';
import { withServices } from '../services/with-services.js';
import type { Answer } from './answer.js';

export const rebuild = (given: Settings): Promise<Answer> =>
  withServers(given, async (settings, stopped) =>
    withServices(
      settings,
      stopped ? await loadModules(SERVICES) : {},
      async ({ get }) => {
        const replayed = await get(EventingAdmin).rebuild();
        return { json: { replayed }, lines: [`Rebuilt the projections from ${replayed} stored messages.`] };
      },
      { projectionsOnly: true },
    ),
  );
