const PLACEHOLDER = /\{\{\s*([^{}]*?)\s*\}\}/g;

/** The fields that a text names as `{{field}}`. */
export const fieldsIn = (text: string): string[] => [...text.matchAll(PLACEHOLDER)].map(([, key = '']) => key);

/** A field that was left empty gives nothing. `encode` is for a value that goes into a URL, say. */
export const fill = (text: string, values: Record<string, string>, encode = (value: string): string => value): string =>
  text.replace(PLACEHOLDER, (_whole, key: string) => encode(Object.hasOwn(values, key) ? (values[key] ?? '') : ''));

/** Every text inside a part of a definition, with its key. */
export function textsIn(value: unknown, key: string): { key: string; text: string }[] {
  if (typeof value === 'string') return [{ key, text: value }];
  if (!value || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([inner, part]) => textsIn(part, `${key}.${inner}`));
}
