/** A text, cut at its parameters. */
export type Part = string | { name: string };

export const NAME = String.raw`\p{L}[\p{L}\p{N}_-]{0,39}`;

/** With the backslashes before it: an odd number makes it text, and each pair stands for one. */
const PLACEHOLDER = new RegExp(String.raw`(?<!\\)(\\*)(\{\{\s*(${NAME})\s*\}\})`, 'gu');

export function partsOf(text: string): Part[] {
  const parts: Part[] = [];
  let [words, from] = ['', 0];
  for (const { index, 0: whole, 1: slashes = '', 2: braces = '', 3: name = '' } of text.matchAll(PLACEHOLDER)) {
    words += text.slice(from, index) + slashes.slice(0, Math.floor(slashes.length / 2));
    from = index + whole.length;
    if (slashes.length % 2) {
      words += braces;
    } else {
      parts.push(words, { name });
      words = '';
    }
  }
  return [...parts, words + text.slice(from)];
}

/** The reverse of `partsOf`. Words and parameters must alternate. */
export const textOf = (parts: Part[]): string =>
  parts
    .map((part, index) => {
      if (typeof part !== 'string') return `{{ ${part.name} }}`;
      const escaped = part.replace(PLACEHOLDER, '$1$1\\$2');
      return index < parts.length - 1 ? escaped.replace(/(?<!\\)\\+$/, '$&$&') : escaped;
    })
    .join('');
