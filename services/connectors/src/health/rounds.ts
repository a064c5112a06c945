import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { MayUseApp } from '#contracts';
import { Buckets, Context, reactor, timer, type Bucket } from '#eventing';
import { logger, messageOf } from '#platform';
import { ConnectionCatalogue } from '../connections/catalogue.js';
import { Checker } from './checker.js';
import { ROUND_MS } from './history.js';
import { Readings } from './readings.js';
import { isSignedIn } from './signed-in.js';
import { checkedConnections, probeParts } from './subjects.js';

const log = logger('health');

const LOOK_MS = 10_000;
const PEOPLE_AT_ONCE = 20;

const Round = z.object({ personId: z.string(), dueAt: z.number() });

/** When the connections of each person who has made one are next checked. Services are never checked by the clock. */
@Injectable()
export class Rounds {
  private readonly due: Bucket<z.infer<typeof Round>>;

  constructor(
    buckets: Buckets,
    private readonly context: Context,
  ) {
    this.due = buckets.open('health-rounds', Round);
  }

  /** A round that is planned already stays as it is. */
  async plan(personId: string, now: Date): Promise<void> {
    await this.due.swap(personId, 0, { personId, dueAt: now.getTime() + ROUND_MS });
  }

  async runDue(now: Date): Promise<void> {
    const due = (await this.due.values()).filter(({ dueAt }) => dueAt <= now.getTime());
    while (due.length) await Promise.all(due.splice(0, PEOPLE_AT_ONCE).map(({ personId }) => this.run(personId, now)));
  }

  private async run(personId: string, now: Date): Promise<void> {
    await this.check(personId).catch((error: unknown) =>
      log.warn({ personId }, `A round of checks was missed: ${messageOf(error)}`),
    );
    await this.due.put(personId, { personId, dueAt: now.getTime() + ROUND_MS });
  }

  /** The keys of someone who has left, or signed out, are not used. */
  private async check(personId: string): Promise<void> {
    const { send, get } = this.context;
    const parts = (await checkedConnections(personId, this.context)).flatMap(({ parts }) => parts);
    if (!parts.length || !(await isSignedIn(personId, this.context))) return;
    if (await send(new MayUseApp({ personId }))) await get(Checker).check(personId, parts);
  }
}

export const checkConnections = timer('check-connections', LOOK_MS, (now, { get }) => get(Rounds).runDue(now));

function partsOf(name: string, { get }: Context): { id: string }[] {
  const connection = get(ConnectionCatalogue).find(name);
  return connection ? probeParts(connection) : [];
}

export const watchConnections = reactor('watch-connections', {
  'connection.saved': async ({ data: { personId, name } }, context) => {
    // Also for one with no check, since its folder may gain one.
    await context.get(Rounds).plan(personId, new Date());
    const parts = partsOf(name, context);
    if (parts.length && (await isSignedIn(personId, context))) await context.get(Checker).check(personId, parts);
  },
  'connection.removed': ({ data: { personId, name } }, context) =>
    context.get(Readings).forget(
      personId,
      partsOf(name, context).map(({ id }) => id),
    ),
});
