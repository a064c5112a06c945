import { Command, Query } from '@nestjs/cqrs';
import { z } from 'zod';
import { Id } from './ids.js';
import { parseOrRefuse } from './refusal.js';

/** What a command stored. A repeat gets the first receipt again; a command that changed nothing has no events. */
export const Receipt = z.object({
  sequence: z.number(),
  events: z.array(z.object({ type: z.string(), data: z.unknown() })),
});
export type Receipt = z.infer<typeof Receipt>;

export interface Message<Result = unknown, Type extends string = string, Data = unknown> {
  readonly type: Type;
  readonly data: Data;
  readonly result: z.ZodType<Result>;
}

export interface StreamCommand<Type extends string = string, Data = unknown> extends Message<Receipt, Type, Data> {
  readonly streamId: string;
  readonly id?: string;
}

export interface MessageClass<M extends Message = Message> {
  readonly type: string;
  readonly kind: 'command' | 'action' | 'query';
  new (...parts: never[]): M;
}

interface CommandClass<T extends string, S extends z.ZodType> {
  readonly type: T;
  readonly kind: 'command';
  readonly schema: S;
  new (streamId: string, data: z.input<S>, id?: string): StreamCommand<T, z.output<S>>;
}

interface RequestClass<T extends string, S extends z.ZodType, R extends z.ZodType> {
  readonly type: T;
  readonly kind: 'action' | 'query';
  readonly schema: S;
  new (data: z.input<S>): Message<z.output<R>, T, z.output<S>>;
}

/**
 * An order to one aggregate. Without an `id`, one is derived from the cause, the type and the aggregate, so a
 * handler that sends one type to one aggregate twice must name them.
 */
export function command<const T extends string, S extends z.ZodType>(type: T, schema: S): CommandClass<T, S> {
  return class extends Command<Receipt> {
    static readonly type = type;
    static readonly kind = 'command';
    static readonly schema = schema;
    readonly type = type;
    readonly result = Receipt;
    readonly streamId: string;
    readonly data: z.output<S>;

    constructor(
      streamId: string,
      data: z.input<S>,
      readonly id?: string,
    ) {
      super();
      this.streamId = parseOrRefuse(Id, streamId, `${type} id`);
      this.data = parseOrRefuse(schema, data, type);
    }
  };
}

const request =
  (kind: 'action' | 'query', Base: new () => object) =>
  <const T extends string, S extends z.ZodType, R extends z.ZodType>(
    type: T,
    schema: S,
    result: R,
  ): RequestClass<T, S, R> =>
    class extends Base {
      static readonly type = type;
      static readonly kind = kind;
      static readonly schema = schema;
      readonly type = type;
      readonly result = result as z.ZodType<z.output<R>>;
      readonly data: z.output<S>;

      constructor(data: z.input<S>) {
        super();
        this.data = parseOrRefuse(schema, data, type);
      }
    };

/** A write that spans aggregates or reaches outside. Its handler must be safe to run twice. */
export const action = request('action', Command);
export const query = request('query', Query);

/** A stored event. Its type starts with the name of its aggregate, and its data only ever gains optional fields. */
export const event = <const T extends string, S extends z.ZodType>(
  type: T,
  data: S,
): z.ZodObject<{ type: z.ZodLiteral<T>; data: S }> => z.object({ type: z.literal(type), data });

export const Nothing = z.object({});
