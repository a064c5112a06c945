import { z } from 'zod';
import { parseOrRefuse, type Agent, type Thread, type Turn } from '#contracts';
import type { Context } from '#eventing';
import type { Brief, WorkerPart } from '#worker-protocol';

export interface Caller extends Context {
  /** Who is acting. It comes from the turn's key, never from the call. */
  turn: Turn;
  /** The same for a call that is sent again, so ids derived from it make the repeat harmless. */
  callId: string;
  /** From the tool's half in the worker, and as untrusted as the input. */
  part?: WorkerPart;
}

interface Traits {
  /** It changes nothing, so no access mode asks before it. */
  readOnly?: boolean;
  /** Narrows which turns of its agent have it. */
  offeredTo?(turn: Turn): boolean;
}

export interface Tool extends Traits {
  definition: Brief['tools'][number];
  /** Gives text, or an object that the model reads as JSON. A `Refusal` reaches the model as the reason. */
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
  const { name, description, readOnly, offeredTo } = spec;
  const input = spec.input.strict();
  const { $schema, ...parameters } = z.toJSONSchema(input, { io: 'input' });
  return {
    definition: { name, description, parameters },
    readOnly,
    offeredTo,
    run: (raw, caller) => spec.run(parseOrRefuse(input, raw ?? {}, `arguments for ${name}`) as z.output<S>, caller),
  };
}

/** Each kind of agent is offered only its own tools, so another kind here is a bug. */
export function agentOf<K extends Agent['kind']>({ agent }: Turn, kind: K): Agent & { kind: K } {
  if (agent.kind !== kind) throw new Error(`A ${agent.kind} was given a tool meant for a ${kind}`);
  return agent as Agent & { kind: K };
}

export const threadOf = ({ audience }: Turn): Thread | undefined =>
  audience.kind === 'thread' ? { channel: audience.channel, ts: audience.ts } : undefined;
