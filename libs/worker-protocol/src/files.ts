import { z } from 'zod';

/** The most that one tool call can carry. */
export const MAX_PART_BYTES = 10 * 1024 * 1024;

/** A file that came with the prompt. Unless it has a `problem`, the gateway serves it by its place in the list. */
export const BriefFile = z.object({ name: z.string(), problem: z.string().optional() });
export type BriefFile = z.infer<typeof BriefFile>;

/** What the worker's half of a tool adds to the call: bytes in base64, or a code for why it has none. */
export const WorkerPart = z.object({ bytes: z.string().optional(), problem: z.string().max(100).optional() });
export type WorkerPart = z.infer<typeof WorkerPart>;
