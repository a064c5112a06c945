import type { RequestHandler } from 'express';
import { Gauge, Registry } from 'prom-client';
import { countAllTurns } from '#contracts';
import { EventingAdmin, type Context } from '#eventing';
import { freeMebibytes, isDiskLow, SERVICES, Settings } from '#platform';
import { TurnTimes } from './turn-times.js';

const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-real-ip'];

/** The figures are for the operator's network, so what comes through the public proxy finds no such page. */
export const metrics =
  (context: Context): RequestHandler =>
  async (request, response, next) => {
    if (PROXY_HEADERS.some((name) => request.get(name) !== undefined)) return next();
    const registry = Registry.merge([await gauges(context), context.get(TurnTimes).registry]);
    response.set({ 'content-type': registry.contentType, 'cache-control': 'no-store' }).end(await registry.metrics());
  };

/** Made anew for each scrape, so a figure that cannot be had is absent and not stale. */
async function gauges({ get, send }: Context): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `adjutant_${name}`, help, labelNames, registers: [registry] });
  const admin = get(EventingAdmin);
  const [unready, lag, parked, backlogs] = await Promise.all([
    Promise.all(SERVICES.map(async (service) => ((await admin.unready([service])).length ? service : undefined))),
    admin.lag(),
    admin.parked(),
    admin.backlogs(),
  ]);

  const ready = gauge('service_ready', '1 if the service would do its part for a message.', 'service');
  for (const service of SERVICES) ready.set({ service }, Number(!unready.includes(service)));
  gauge('projection_lag', 'Stored messages that the slowest projection lacks.').set(lag);
  gauge('parked_events', 'Events that a reactor keeps failing on, and those behind them.').set(parked.length);
  const backlog = gauge('reactor_backlog', 'Stored messages that the reactor has yet to deal with.', 'reactor');
  for (const { reactor, events } of backlogs) backlog.set({ reactor }, events);
  gauge('memory_bytes', 'Resident memory of the process that answered.').set(process.memoryUsage.rss());

  const settings = get(Settings);
  gauge('disk_free_bytes', "Free space on the disk of this process's home.").set(
    freeMebibytes(settings.home) * 2 ** 20,
  );
  gauge('disk_low', '1 while that is under the reserve, and new work is refused.').set(Number(isDiskLow(settings)));

  // A query would wait a minute for a service that is down.
  if (unready.includes('agents') || unready.includes('ledger')) return registry;
  const counts = await countAllTurns(send);
  const turns = gauge('turns', 'Turns that run, wait in a queue, or are paused at a daily cap.', 'state');
  turns.set({ state: 'running' }, counts.running);
  turns.set({ state: 'waiting' }, counts.waiting);
  turns.set({ state: 'paused' }, counts.paused);
  gauge('turn_slots', 'How many turns may run at once.').set(counts.limit);
  return registry;
}
