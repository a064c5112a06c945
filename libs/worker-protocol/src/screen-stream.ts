import { z } from 'zod';

/**
 * For each viewer the worker dials a socket of its own. Binary frames are RFB, and from the gateway each holds whole
 * messages. Text frames are these.
 */
export const ToScreen = z.discriminatedUnion('type', [
  // `key` opens the outbound proxy for as long as this viewer drives.
  z.object({ type: z.literal('drive'), key: z.string() }),
  z.object({ type: z.literal('release') }),
]);
export type ToScreen = z.infer<typeof ToScreen>;

export const MAX_SCREEN_REASON = 500;

export const FromScreen = z.discriminatedUnion('type', [
  z.object({ type: z.literal('done') }),
  z.object({ type: z.literal('failed'), reason: z.string().max(MAX_SCREEN_REASON) }),
]);
export type FromScreen = z.infer<typeof FromScreen>;
