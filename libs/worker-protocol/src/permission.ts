import { z } from 'zod';

/** What one of the runtime's own tools is about to do. */
export const RuntimeEffect = z.enum(['read', 'reading-command', 'command', 'edit', 'tool']);
export type RuntimeEffect = z.infer<typeof RuntimeEffect>;

/** What the turn's access mode may ask about. The worker lets everything else go ahead without a round trip. */
export const Gated = z.object({
  effects: z.array(RuntimeEffect),
  tools: z.array(z.string()),
  /** Not among `effects`, where an older worker would not know it. */
  outsideWrites: z.boolean().optional(),
});
export type Gated = z.infer<typeof Gated>;

/** Answered with a `ToolResult`: `ok` lets the call run, and `text` says why it may not. */
export const Permission = z.object({
  callId: z.string().max(500),
  /** `outside-write`: a command that may change something through one of `connections`. */
  effect: z.enum([...RuntimeEffect.options, 'outside-write']),
  connections: z.array(z.string().max(40)).max(100).optional(),
  /** What the person reads: the command, the diff or the arguments. */
  detail: z.string().min(1),
  /** Whatever else makes it this call and no other, such as a hash of the file that results. */
  fingerprint: z.string().max(200).optional(),
  /** The call as the model made it. */
  made: z.object({ name: z.string().max(200), input: z.unknown() }).optional(),
});
export type Permission = z.infer<typeof Permission>;
