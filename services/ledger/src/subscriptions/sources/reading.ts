import { z } from 'zod';
import { idFrom, Refusal, type Happening, type Sighting } from '#contracts';
import { clip } from '#platform';

const DETAIL_CHARS = 8000;
const HEADLINE_CHARS = 300;

export const MAX_PAGES = 5;
/** GitHub sends each issue whole, so a larger page may not fit in an answer. */
export const PAGE_SIZE = 30;

export type Found = Sighting & { happening: Happening };
export interface Reading {
  sightings: Found[];
  partial: boolean;
}

/** Calls a tool of the subscription's connector, and gives the text of its result. */
export type Call = (tool: string, input: Record<string, unknown>) => Promise<string>;

export const unreadable = (problem: string): Refusal => new Refusal('unreadable', problem);

/** In the one form that sorts as text. Jira writes its offsets without a colon. */
export const Instant = z
  .string()
  .pipe(z.coerce.date())
  .transform((date) => date.toISOString());
export const WebAddress = z.url({ protocol: /^https?$/ }).max(1000);

/** An answer that is not understood is an error, and never an empty list. */
export function answerIn<S extends z.ZodType>(schema: S, tool: string, text: string): z.output<S> {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    throw unreadable(`${tool} did not answer with JSON, or its answer was too long and was cut.`);
  }
  const { data, error } = schema.safeParse(json);
  if (!error) return data;
  const where = error.issues[0]?.path.join('.') || 'its outline';
  throw unreadable(`${tool} answered in a form that Adjutant does not know. It differs in ${clip(where, 100)}.`);
}

interface Seen extends Happening, Pick<Sighting, 'overtaken'> {
  subject: string;
  version: string[];
  at: string;
  isFine?: boolean;
  wording?: string[];
}

/** Only digests of the source's words go into the log. */
export const found = ({ subject, version, at, isFine = false, wording, overtaken, ...words }: Seen): Found => ({
  subject: idFrom(subject),
  version: idFrom(...version),
  at,
  isFine,
  wording: wording && idFrom(...wording),
  overtaken,
  happening: {
    title: clip(words.title.replace(/[\s\p{Cc}\p{Cs}]+/gu, ' '), 150),
    headline: clip(words.headline, HEADLINE_CHARS),
    detail: clip(words.detail, DETAIL_CHARS),
    url: words.url,
  },
});
