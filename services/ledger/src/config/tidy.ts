export type Path = PropertyKey[];

// No key is deeper than mcp.<name>.args.<entry>, and an alias can make a value hold itself.
const MAX_DEPTH = 4;
const CURLY_QUOTED = /^(?:[“„”]([^“„”]*)[“”]|[‘‚’]([^‘‚’]*)[‘’])$/;
export const CURLY_QUOTE = /[“”„‘’‚]/;

/** A word processor or a phone curls the quotes around a value, and YAML then takes them for part of it. */
const unquoted = (text: string): string => text.replace(CURLY_QUOTED, '$1$2');

function tidyText(text: string, path: Path): unknown {
  const key = path.join('.');
  // A server's arguments and variables are passed as they are, empty ones too.
  if (path[0] === 'mcp' && path.length === MAX_DEPTH) return unquoted(text);
  const value = unquoted(text.trim());
  if (key === 'template' || key === 'service') return /^(~|null|Null|NULL)$/.test(value) ? null : value || undefined;
  if (/^(|~|null)$/.test(value)) return undefined;
  return key === 'workers.max' && Number.isFinite(Number(value)) ? Number(value) : value;
}

/** Turns what YAML gave, where every scalar is text, into what was meant. A key with no value is unset. */
export function tidy(value: unknown, path: Path = []): unknown {
  if (typeof value === 'string') return tidyText(value, path);
  if (value === null || typeof value !== 'object') return undefined;
  if (path.length >= MAX_DEPTH) return {};
  if (Array.isArray(value)) {
    const items = value.map((item, index) => tidy(item, [...path, index]));
    const isEmpty = items.every((item) => item === undefined);
    // Elsewhere an empty list is a value, which clears the file's.
    return isEmpty && /^(commands|workers|)$/.test(String(path[0] ?? '')) ? undefined : items;
  }
  const entries = Object.entries(value).map(([key, item]) => [unquoted(key), tidy(item, [...path, unquoted(key)])]);
  const holdsNames = /^(mcp|services)$/.test(path.join('.'));
  return Object.fromEntries(holdsNames ? entries.filter(([, item]) => item !== undefined) : entries);
}

/** Empty values are kept until the keys have been checked, so that a misspelt key is an error even without one. */
export const withoutUnset = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

export function* textsIn(value: unknown, path: Path = []): Generator<[string, Path]> {
  if (typeof value === 'string') yield [value, path];
  else if (value && typeof value === 'object') {
    for (const [key, item] of Object.entries(value)) {
      yield* textsIn(item, [...path, Array.isArray(value) ? Number(key) : key]);
    }
  }
}
