import { EventingAdmin } from '#eventing';
import { SERVICES, type Settings } from '#platform';
import { withServers } from '../home/with-servers.js';
import { loadModules } from '../services/modules.js';
import { withServices } from '../services/with-services.js';
import type { Answer } from './answer.js';

export async function rebuild(given: Settings): Promise<Answer> {
  const replayed = await withServers(given, rebuildProjections);
  return { json: { replayed }, lines: [`Rebuilt the projections from ${replayed} stored messages.`] };
}

export const rebuildProjections = async (settings: Settings, stopped: boolean): Promise<number> =>
  withServices(settings, stopped ? await loadModules(SERVICES) : {}, ({ get }) => get(EventingAdmin).rebuild(), {
    projectionsOnly: true,
  });
