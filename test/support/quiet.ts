import { setTimeout as sleep } from 'node:timers/promises';
import { EventingAdmin, type RunningServices } from '#eventing';
import type { Instance } from './instance.js';
import { PlaygroundClient } from './playground.js';
import { until } from './until.js';

const OWED = /^adjutant_(turns|reactor_backlog|parked_events|projection_lag)\b\S* [1-9].*/gm;

/** The lines of `/metrics` that show work still to do. */
export async function owedBy({ url }: Instance): Promise<string[]> {
  const metrics = await fetch(`${url}/metrics`)
    .then((response) => response.text())
    .catch(() => '');
  return metrics.includes('adjutant_turns{') ? (metrics.match(OWED) ?? []) : ['the services are not ready'];
}

async function isQuiet(instance: Instance) {
  const playground = new PlaygroundClient(instance.playgroundUrl);
  const { deliveries } = await playground.get<{ deliveries: { attempts: number[] }[] }>('/github/log');
  const isDelivered = deliveries.every(({ attempts }) => attempts.length) && !(await playground.overview()).unacked;
  return isDelivered && !(await owedBy(instance)).length;
}

/**
 * Until no turn runs or waits, and every event and webhook has been dealt with. It looks twice, since the figures are
 * read one by one, and work can pass from one that is still to be read to one that has been.
 */
export const untilQuiet = (instance: Instance) =>
  instance.until(
    'nothing to be owed',
    async () => ((await isQuiet(instance)) && (await isQuiet(instance))) || sleep(250, false),
  );

/** For services in this process: until every reactor has dealt with every event. One that needs an absent service never has. */
export function untilHandled({ get }: Pick<RunningServices, 'get'>) {
  const isIdle = async () => (await get(EventingAdmin).backlogs()).every(({ events }) => !events);
  return until('every event to be handled', async () => (await isIdle()) && isIdle());
}
