import { z } from 'zod';
import { parseOrRefuse, type Agent, type Thread, type Turn } from '#contracts';
import type { Context } from '#eventing';
import type { Brief, WorkerPart } from '#worker-protocol';
import type { AccessTraits } from '../access/policy.js';

export interface Caller extends Context {
  /** Who is acting. It comes from the turn's key, never from the call. */
  turn: Turn;
  /** The same for a call that is sent again, so ids derived from it make the repeat harmless. */
  callId: string;
  /** From the tool's half in the worker, and as untrusted as the input. */
  part?: WorkerPart;
}

/** A tool's text, with images in base64 for the model to see. */
export class Illustrated {
  constructor(
    readonly text: string,
    readonly imageData: string[],
  ) {}
}

interface Traits extends AccessTraits {
  /** Narrows which turns of its agent have it. */
  offeredTo?(turn: Turn): boolean;
  /** Leaves it out of a brief when what it needs is missing. A call that comes anyway must fail by itself. */
  isAvailable?(turn: Turn, context: Context): Promise<boolean>;
}

export interface Tool extends Traits {
  definition: Brief['tools'][number];
  /** Refuses arguments that `run` would. */
  parse(input: unknown): unknown;
  /** Gives text, `Illustrated` or not, or an object that the model reads as JSON. A `Refusal` reaches the model as the reason. */
  run(input: unknown, caller: Caller): Promise<string | object>;
}

export function tool<S extends z.ZodObject>(
  spec: Traits & {
    name: string;
    description: string;
    input: S;
    run(input: z.output<S>, caller: Caller): Promise<string | object>;
  },
): Tool {
  const { name, description, readOnly, hasOwnCard, oneAtATime, offeredTo, isAvailable } = spec;
  const input = spec.input.strict();
  const { $schema, ...parameters } = z.toJSONSchema(input, { io: 'input' });
  const parse = (raw: unknown): z.output<S> => parseOrRefuse(input, raw ?? {}, `arguments for ${name}`) as z.output<S>;
  return {
    definition: { name, description, parameters },
    readOnly,
    hasOwnCard,
    oneAtATime,
    offeredTo,
    isAvailable,
    parse,
    run: (raw, caller) => spec.run(parse(raw), caller),
  };
}

/** Each kind of agent is offered only its own tools, so another kind here is a bug. */
export function agentOf<K extends Agent['kind']>({ agent }: Turn, kind: K): Agent & { kind: K } {
  if (agent.kind !== kind) throw new Error(`A ${agent.kind} was given a tool meant for a ${kind}`);
  return agent as Agent & { kind: K };
}

export const threadOf = ({ audience }: Turn): Thread | undefined =>
  audience.kind === 'thread' ? { channel: audience.channel, ts: audience.ts } : undefined;
