import { z } from 'zod';
import { fenceUntrusted, Refusal } from '#contracts';

// The runtime turns a result of over 51,200 bytes into a file, and a character takes up to three.
export const PAGE_CHARS = 15_000;

export const Offset = z.number().int().min(0).default(0).describe('Where to go on reading, as the last call said.');

/** One stretch of a long text, fenced, and how to get the next. */
export function pageOf(source: string, text: string, offset: number): string {
  if (offset && offset >= text.length)
    throw new Refusal('past-the-end', `The text has only ${text.length} characters.`);
  const part = text.slice(offset, offset + PAGE_CHARS).replace(/(?<=.)[\uD800-\uDBFF]$/s, '');
  const end = offset + part.length;
  const more =
    end < text.length
      ? `\nThat was up to character ${end} of ${text.length}. For more, call again with offset ${end}.`
      : '';
  return fenceUntrusted(source, part) + more;
}
