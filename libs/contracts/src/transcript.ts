import { z } from 'zod';

export const TranscriptEntry = z.discriminatedUnion('kind', [
  // A long message is stored in parts, and each part after the first `continues` it.
  z.object({ kind: z.literal('message'), text: z.string(), continues: z.boolean().optional() }),
  z.object({ kind: z.literal('tool'), name: z.string(), input: z.string(), output: z.string(), ok: z.boolean() }),
  z.object({ kind: z.literal('setup'), name: z.string(), output: z.string(), ok: z.boolean() }),
  // A person's message that joined the turn. The gateway writes it, so a computer cannot make one up.
  z.object({ kind: z.literal('steer'), text: z.string() }),
]);
export type TranscriptEntry = z.infer<typeof TranscriptEntry>;

export function messagesIn(transcript: TranscriptEntry[]): string[] {
  const messages: string[] = [];
  for (const entry of transcript) {
    if (entry.kind !== 'message' || !entry.text) continue;
    const beginning = entry.continues ? (messages.pop() ?? '') : '';
    messages.push(beginning + entry.text);
  }
  return messages;
}

/** Everything the agent said in a turn. The offsets of reply deltas count into this text. */
export const replyIn = (transcript: TranscriptEntry[]): string => messagesIn(transcript).join('\n\n');
