import { z } from 'zod';
import { scalars } from '#platform';

const { text, words } = scalars;

/** A header that the request sets for itself, or that is meant for a proxy, cannot be given. */
export const HEADER_NAME =
  /^(?!(host|connection|content-length|transfer-encoding|te|upgrade|expect|accept-encoding|proxy-.*)$)[\w-]{1,100}$/i;

const template = words(2000);
const url = template.regex(/^(https?:\/\/|\{\{)/, 'must start with https:// or with a {{field}}');
const list = { error: 'must be a list' };

const SignIn = z.discriminatedUnion(
  'kind',
  [
    z.strictObject({
      kind: z.literal('form'),
      url,
      form: z.record(z.string(), template, { error: 'must give each value by its name' }),
      scheme: text.regex(/^[\w-]+$/, 'must be one word').default('Bearer'),
    }),
    z.strictObject({ kind: z.literal('google-service-account'), url, key: template, scope: template }),
  ],
  { error: 'must be form or google-service-account' },
);
export type SignIn = z.infer<typeof SignIn>;

const Expectation = z.strictObject({
  at: text.regex(/^[\w-]+(\.[\w-]+)*$/, 'must be a path like result.items'),
  is: text,
  whenAbsent: text.optional(),
  otherwise: words(100),
  state: z.enum(['down', 'unknown'], { error: 'must be down or unknown' }).default('down'),
});
export type Expectation = z.infer<typeof Expectation>;

const Probe = z.strictObject({
  name: words(40),
  url,
  headers: z
    .record(z.string().regex(HEADER_NAME), template, { error: 'must give each header by its name' })
    .default({}),
  expect: z.array(Expectation, list).max(10, 'has more than 10').default([]),
});
export type Probe = z.infer<typeof Probe>;

/** The `check` of a connection's definition: GET requests, and what their answers must hold. */
export const Check = z.strictObject({
  signIn: SignIn.optional(),
  probes: z.array(Probe, list).min(1, 'is empty').max(5, 'has more than 5'),
});
