import { z } from 'zod';

export const Secret = z.object({ name: z.string(), value: z.string() });
export type Secret = z.infer<typeof Secret>;

/** Anything shorter turns up by chance, so it is neither encoded nor taken as a line. */
export const MIN_TELLING = 6;

const BASE64_COLUMNS = [64, 76];

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** Encoders disagree on punctuation, spaces, slashes and the case of their digits. */
function inUrls(value: string): string[] {
  const usual = encodeURIComponent(value);
  const strict = usual.replace(/[!'()*]/g, percent);
  const inForm = new URLSearchParams({ v: value }).toString().slice('v='.length);
  return [
    usual,
    strict,
    strict.replaceAll('%2F', '/'),
    strict.replaceAll('%20', '+'),
    inForm,
    encodeURI(value),
  ].flatMap((form) => [form, form.replace(/%[0-9A-F]{2}/g, (escape) => escape.toLowerCase())]);
}

/** The characters that the bytes alone decide, when `offset` other bytes come before them. */
const base64At = (bytes: Buffer, offset: number): string =>
  Buffer.concat([Buffer.alloc(offset), bytes])
    .toString('base64')
    .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));

function inBase64(bytes: Buffer): string[] {
  const unbroken = [bytes.toString('base64'), ...[0, 1, 2].map((offset) => base64At(bytes, offset))];
  // The base64 and openssl commands break their output into lines.
  const lines = BASE64_COLUMNS.flatMap((width) => base64At(bytes, 0).match(new RegExp(`.{1,${width}}`, 'g')) ?? []);
  return [...unbroken, ...unbroken.map((form) => form.replaceAll('+', '-').replaceAll('/', '_')), ...lines];
}

/** Each way in which a value is recognised. */
export function formsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const lines = value.split(/[\r\n]+/).map((line) => line.trim());
  const derived = value.length < MIN_TELLING ? [] : [...lines, ...inUrls(bytes.toString()), ...inBase64(bytes)];
  const forms = [value, ...derived.filter((form) => form.length >= MIN_TELLING)];
  return [...new Set([...forms, ...forms.map(inJson)])].filter(Boolean);
}
