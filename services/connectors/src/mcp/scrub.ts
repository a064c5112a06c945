import { clip } from '#platform';
import { formsOf } from '#worker-protocol';

const MASK = '[credential]';
const MAX_QUOTE = 300;

/** A copy of a JSON value without those secrets, plain or encoded, in any of its texts or keys. */
export function scrub<T>(value: T, secrets: string[]): T {
  const forms = secrets.flatMap(formsOf).sort((a, b) => b.length - a.length);
  const clean = (text: string): string => forms.reduce((left, form) => left.replaceAll(form, MASK), text);
  const walk = (part: unknown): unknown => {
    if (typeof part === 'string') return clean(part);
    if (Array.isArray(part)) return part.map(walk);
    if (typeof part !== 'object' || !part) return part;
    return Object.fromEntries(Object.entries(part).map(([key, inner]) => [clean(key), walk(inner)]));
  };
  return walk(value) as T;
}

/** A server's words as one short line. Cutting comes last, since half a secret would not be recognised. */
export const quote = (said: string, secrets: string[]): string =>
  clip(
    scrub(said, secrets)
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
    MAX_QUOTE,
  );
