import type { ValueProvider } from '@nestjs/common';
import { Refusal, type EventType, type Message } from '#contracts';
import { logger } from '#platform';
import { causedBy } from './cause.js';
import type { Context } from './context.js';
import { aggregateOfType, type Recorded } from './log.js';

const log = logger('reactors');

type Orders = Message[] | void;
type Reaction<T extends EventType> = (event: Recorded<T>, context: Context) => Orders | Promise<Orders>;
type Reactions = { [T in EventType]?: Reaction<T> };

export class Reactor {
  readonly aggregates: string[];

  constructor(
    readonly name: string,
    private readonly reactions: Reactions,
  ) {
    this.aggregates = [...new Set(Object.keys(reactions).map(aggregateOfType))].sort();
  }

  async react(event: Recorded, context: Context): Promise<void> {
    const reaction = this.reactions[event.type] as Reaction<EventType> | undefined;
    if (!reaction) return;
    const { correlationId, actor } = event;
    await causedBy({ causationId: `${this.name}:${event.id}`, correlationId, actor }, async () =>
      sendAll(this.name, (await reaction(event, context)) ?? [], context),
    );
  }
}

/** An order that comes too late is refused, and that is an answer, not a failure. */
export async function sendAll(sender: string, orders: Message[], { send }: Context): Promise<void> {
  for (const order of orders) {
    await send(order).catch((error: unknown) => {
      if (!(error instanceof Refusal)) throw error;
      log.info({ sender, order: order.type }, error.message);
    });
  }
}

/**
 * Work that must follow an event: at least once, in order within an aggregate. After a crash, events that were
 * already handled may come again. The orders it returns are sent in turn; anything it throws is tried again.
 * The name is that of its durable consumer, so renaming it drops what the old one had not handled.
 */
export const reactor = (name: string, reactions: Reactions): ValueProvider => ({
  provide: `reactor:${name}`,
  useValue: new Reactor(name, reactions),
});
