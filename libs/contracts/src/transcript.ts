import { z } from 'zod';

export const TranscriptEntry = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('message'), text: z.string() }),
  z.object({ kind: z.literal('tool'), name: z.string(), input: z.string(), output: z.string(), ok: z.boolean() }),
  z.object({ kind: z.literal('setup'), name: z.string(), output: z.string(), ok: z.boolean() }),
]);
export type TranscriptEntry = z.infer<typeof TranscriptEntry>;

export const messagesIn = (transcript: TranscriptEntry[]): string[] =>
  transcript.flatMap((entry) => (entry.kind === 'message' && entry.text ? [entry.text] : []));

/** Everything the agent said in a turn. The offsets of reply deltas count into this text. */
export const replyIn = (transcript: TranscriptEntry[]): string => messagesIn(transcript).join('\n\n');
