import { Inject, type Type } from '@nestjs/common';
import { CommandHandler, QueryHandler } from '@nestjs/cqrs';
import type { AnyEvent, Message, MessageClass, StreamCommand } from '#contracts';
import { Context } from './context.js';
import type { Decider } from './decider.js';

type ResultOf<M> = M extends Message<infer R> ? R : never;

export abstract class MessageHandler {
  abstract readonly handles: MessageClass;
}

/** A provider that answers one command, action or query, from this process or any other. */
export function handler<M extends Message>(
  type: MessageClass<M>,
  handle: (message: M, context: Context) => Promise<ResultOf<M>>,
): Type {
  @(type.kind === 'query' ? QueryHandler(type) : CommandHandler(type))
  class Handler extends MessageHandler {
    readonly handles = type;

    constructor(@Inject(Context) private readonly context: Context) {
      super();
    }

    execute(message: M): Promise<unknown> {
      return handle(message, this.context);
    }
  }
  return Handler;
}

/** Hands each of these commands straight to its aggregate. */
export const handlersFor = <S, C extends StreamCommand, E extends AnyEvent>(
  decider: Decider<S, C, E>,
  commands: MessageClass<NoInfer<C>>[],
): Type[] =>
  commands.map((type) => handler<StreamCommand>(type, (command, { store }) => store.run(decider, command as C)));
