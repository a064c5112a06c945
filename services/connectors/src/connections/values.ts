import { MAX_CONNECTION_VALUE } from '#contracts';
import { MIN_TELLING } from '#worker-protocol';
import type { Connection, Field } from './definition.js';

export type Values = Record<string, string>;
type Reading = { value: string; problem?: undefined } | { value?: undefined; problem: string };

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const MOVED = 'Type it again, since the address that it is sent to has changed.';

const parsed = (text: string): URL | null => (URL.canParse(text) ? new URL(text) : null);

function readAddress(kind: 'url' | 'host', typed: string): Reading {
  const url = /\s/.test(typed) ? null : parsed(typed.includes('://') ? typed : `https://${typed}`);
  if (!url?.hostname) return { problem: 'This is not an address.' };
  if (url.username || url.password) return { problem: 'Leave the user and password out of the address.' };
  if (kind === 'host') return { value: url.host };
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && LOOPBACK.test(url.hostname))) {
    return { problem: 'It must begin with https://, since your token is sent there.' };
  }
  return { value: url.origin + url.pathname.replace(/\/+$/, '') };
}

/** A problem never repeats what was typed. */
export function readValue({ kind, multiline, pattern, hint }: Field, typed: string): Reading {
  if (typed.length > MAX_CONNECTION_VALUE) return { problem: `It is over ${MAX_CONNECTION_VALUE} characters.` };
  if (/[\p{Cc}\p{Surrogate}]/u.test(multiline ? typed.replace(/[\t\r\n]/g, '') : typed)) {
    return { problem: 'It holds a line break or a hidden character.' };
  }
  if (kind === 'secret' && typed.length < MIN_TELLING) return { problem: 'This is too short to be the whole of it.' };
  const read = kind === 'url' || kind === 'host' ? readAddress(kind, typed) : { value: typed };
  if (read.value === undefined || !pattern || new RegExp(`^(?:${pattern})$`).test(read.value)) return read;
  return { problem: `This does not look right. ${hint ?? `It must match ${pattern}`}` };
}

/** A secret that is left empty keeps its saved value, unless it would then go to another address. */
export function readValues(
  { fields }: Pick<Connection, 'fields'>,
  typed: Values,
  saved: Values = {},
): { values: Values; problems: Values } {
  const [values, problems]: [Values, Values] = [{}, {}];
  const entries = Object.entries(fields);
  for (const [key, field] of entries) {
    const given = typed[key]?.trim() || field.default;
    const { value, problem } = given ? readValue(field, given) : { value: undefined, problem: undefined };
    if (problem) problems[key] = problem;
    if (value) values[key] = value;
  }
  const moved = entries.some(
    ([key, { kind }]) => (kind === 'url' || kind === 'host') && !problems[key] && values[key] !== saved[key],
  );
  for (const [key, { kind, optional }] of entries.filter(([key]) => !values[key] && !problems[key])) {
    const kept = kind === 'secret' && saved[key];
    if (kept && !moved) values[key] = kept;
    else if (!optional) problems[key] = kept ? MOVED : 'This is needed.';
  }
  return { values, problems };
}

/** What was saved, as the folder wants it today. Nothing, if that is not enough. */
export function usable(connection: Pick<Connection, 'fields'>, saved: Values | undefined): Values | undefined {
  const { values, problems } = readValues(connection, saved ?? {});
  return saved && !Object.keys(problems).length ? values : undefined;
}
