import type { ReplyDelta } from '#contracts';

/** A delta after a gap is of no use, a repeated one adds nothing, and one that differs starts afresh from its place. */
export function withDelta(draft: string, { offset, text }: Omit<ReplyDelta, 'turnId'>): string {
  return offset > draft.length || draft.startsWith(text, offset) ? draft : draft.slice(0, offset) + text;
}
