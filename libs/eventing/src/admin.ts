import { setTimeout as delay } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { messageOf, OperatorError } from '#platform';
import { Buckets, type Bucket } from './buckets.js';
import { Connection, EVENTS } from './connection.js';
import { Live } from './live.js';
import { inLogOrder, keyOf, parkedEvents, retrySubjectOf, type ParkedEvent } from './parked.js';
import { positionOf } from './read-model.js';
import { shortOfReplicas } from './replicas.js';

export type { ParkedEvent };

const STUCK_MS = 60_000;

/** The names of all read models that have ever run on this log, wherever they run now. */
export const knownReadModels = (buckets: Buckets): Bucket<string> => buckets.open('read-models', z.string());

/** What an operator asks of the whole system, from any process. */
@Injectable()
export class EventingAdmin {
  constructor(
    private readonly connection: Connection,
    private readonly live: Live,
    private readonly buckets: Buckets,
  ) {}

  /** How many stored messages the slowest read model lacks. One that is not running counts as having none. */
  async lag(): Promise<number> {
    const last = await this.connection.lastSequence();
    const names = await knownReadModels(this.buckets).values();
    const positions = await Promise.all(names.map(async (name) => (await positionOf(this.live, name, last)) ?? 0));
    return last - Math.max(0, Math.min(last, ...positions));
  }

  async parked(): Promise<ParkedEvent[]> {
    return inLogOrder(await parkedEvents(this.buckets).values());
  }

  /** Has the reactors try their parked events now. One that is not running keeps its own. */
  async retryParked(): Promise<{ handled: number; parkedEvents: ParkedEvent[] }> {
    const before = await this.parked();
    const reactors = [...new Set(before.map(({ reactor }) => reactor))];
    await Promise.allSettled(
      reactors.map((name) => this.live.request(retrySubjectOf(name), {}, z.unknown(), STUCK_MS)),
    );
    const left = await this.parked();
    const keysLeft = new Set(left.map(keyOf));
    return { handled: before.filter((parked) => !keysLeft.has(keyOf(parked))).length, parkedEvents: left };
  }

  /** How many stored messages each reactor has neither handled nor parked. */
  async backlogs(): Promise<{ reactor: string; events: number }[]> {
    const backlogs = [];
    for await (const { config, num_pending, num_ack_pending } of this.connection.manager.consumers.list(EVENTS)) {
      if (config.durable_name) backlogs.push({ reactor: config.durable_name, events: num_pending + num_ack_pending });
    }
    return backlogs;
  }

  /** Nothing on a single server. `short` names the streams that lack a replica, or have one that is behind. */
  async replication(): Promise<{ replicas: number; short: string[] } | undefined> {
    const { isClustered, replicas } = this.connection;
    return isClustered ? { replicas, short: await shortOfReplicas(this.connection) } : undefined;
  }

  /** What keeps these services from being ready, a line each. Empty when all are. */
  async unready(services: string[]): Promise<string[]> {
    const answers = services.map(async (service) => {
      const missing = await this.live
        .request(`ready.${service}`, {}, z.array(z.string()), 3000)
        .catch((error: unknown) => [messageOf(error)]);
      return (missing ?? ['not running']).map((reason) => `${service}: ${reason}`);
    });
    return (await Promise.all(answers)).flat();
  }

  /** Has every read model drop its tables and replay the log, and gives the number of messages. No reactor runs. */
  async rebuild(): Promise<number> {
    const last = await this.connection.lastSequence();
    const names = await knownReadModels(this.buckets).values();
    await Promise.all(names.map((name) => this.rebuildOne(name, last)));
    return last;
  }

  private async rebuildOne(name: string, last: number): Promise<void> {
    let emptied = false;
    let position = -1;
    for (let movedAt = Date.now(); position < last;) {
      emptied ||=
        (await this.live.request(`rows.${name}.empty`, {}, z.boolean(), STUCK_MS).catch(() => false)) ?? false;
      const reached = emptied ? await positionOf(this.live, name, last) : undefined;
      if (reached !== undefined && reached > position) [position, movedAt] = [reached, Date.now()];
      else await delay(100);
      if (Date.now() - movedAt > STUCK_MS) {
        throw new OperatorError(`The ${name} projections are not moving. Is the ${name} service running?`);
      }
    }
  }
}
