import { AckPolicy, DiscardPolicy } from 'nats';
import { z } from 'zod';

const Config = z.object({
  name: z.string(),
  subjects: z.array(z.string()),
  /** In nanoseconds. Zero keeps for ever. */
  max_age: z.number(),
  max_msgs_per_subject: z.number(),
  discard: z.enum(DiscardPolicy),
  allow_direct: z.boolean().default(false),
  allow_rollup_hdrs: z.boolean().default(false),
  deny_delete: z.boolean().default(false),
  deny_purge: z.boolean().default(false),
});

export const Position = z.object({
  durable_name: z.string(),
  filter_subjects: z.array(z.string()),
  /** The first event that the reactor may not have dealt with. */
  opt_start_seq: z.int().positive(),
  ack_policy: z.enum(AckPolicy),
  ack_wait: z.number(),
  max_ack_pending: z.number(),
});
export type Position = z.infer<typeof Position>;

/** A stream's copy is lines of JSON: this, and then one for each message. */
export const Heading = z.object({ config: Config, positions: z.array(Position) });

export const Line = z.object({
  subject: z.string(),
  time: z.iso.datetime(),
  headers: z.record(z.string(), z.string()).optional(),
  data: z.base64(),
});
export type Line = z.infer<typeof Line>;

/** Holds the place of a message that a damaged log had lost, since sequences are ids and must not shift. */
export const LOST = 'events.lost.message';
