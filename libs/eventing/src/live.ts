import { Injectable } from '@nestjs/common';
import { ErrorCode, NatsError } from 'nats';
import { z } from 'zod';
import { logger, messageOf } from '#platform';
import { Connection, encode } from './connection.js';
import { subjectOf } from './log.js';

const log = logger('live');

const Reply = z.object({ value: z.unknown().optional(), error: z.string().optional() });

export const nobodyListens = (error: unknown): boolean =>
  error instanceof NatsError && error.code === (ErrorCode.NoResponders as string);

/** Messages that are not stored: whoever listens at that moment gets them. Each listener returns how to stop. */
@Injectable()
export class Live {
  constructor(private readonly connection: Connection) {}

  publish(subject: string, value: unknown): void {
    this.connection.nats.publish(`live.${subject}`, encode({ value }));
  }

  /** Whatever the listener returns answers a `request`. */
  listen<T>(subject: string, schema: z.ZodType<T>, listener: (value: T) => unknown): () => void {
    const subscription = this.connection.nats.subscribe(`live.${subject}`, {
      callback: (_error, message) =>
        void (async () => {
          const reply = await Promise.resolve()
            .then(async () => ({ value: await listener(schema.parse(Reply.parse(message.json()).value)) }))
            .catch((error: unknown) => ({ error: messageOf(error) }));
          if (!message.respond(encode(reply)) && 'error' in reply) log.warn({ subject }, reply.error);
        })().catch((error: unknown) => log.debug({ subject }, messageOf(error))),
    });
    return () => subscription.unsubscribe();
  }

  /** Gives nothing when nobody listens, and throws when a listener fails or does not answer in time. */
  async request<T>(subject: string, value: unknown, schema: z.ZodType<T>, timeoutMs: number): Promise<T | undefined> {
    try {
      const message = await this.connection.nats.request(`live.${subject}`, encode({ value }), { timeout: timeoutMs });
      const reply = Reply.parse(message.json());
      if (reply.error !== undefined) throw new Error(reply.error);
      return schema.parse(reply.value);
    } catch (error) {
      if (nobodyListens(error)) return undefined;
      throw error;
    }
  }

  /** Hints that an aggregate (`*` for any) has just changed. A hint can be lost, so wait with a deadline. */
  watch(aggregate: string, streamId: string, listener: () => void): () => void {
    const subscription = this.connection.nats.subscribe(`live.${subjectOf(aggregate, streamId)}`, {
      callback: () => listener(),
    });
    return () => subscription.unsubscribe();
  }
}
