import { z } from 'zod';

/** Text in which `{{name}}` stands for one of the connection's fields, or for the `accessToken` that `signIn` got. */
const template = z.string().min(1).max(2000);
const url = template.regex(/^(https?:\/\/|\{\{)/, 'must start with https:// or with a {{field}}');
const jsonPath = z.string().regex(/^[\w-]+(\.[\w-]+)*$/, 'must be a path like result.items');
const scalar = z.union([z.string(), z.number(), z.boolean()]);

const signIn = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('form'), url, form: z.record(z.string(), template) }),
  z.strictObject({ kind: z.literal('google-service-account'), url, key: template, scope: template }),
]);

const expectation = z.strictObject({
  at: jsonPath,
  /** A list counts as its length. */
  is: scalar,
  /** For APIs that leave out what is empty. Without it, a missing value means that nothing could be checked. */
  whenAbsent: scalar.optional(),
  /** Why it is down. `{{count}}` is the number that was found. */
  otherwise: z.string().min(1).max(200),
});

const probe = z.strictObject({
  name: z.string().min(1).max(40),
  url,
  headers: z.record(z.string().regex(/^[\w-]+$/, 'must be the name of a header'), template).default({}),
  expect: z.array(expectation).max(10).default([]),
});

/** The `check` of a connection's definition: GET requests, and what their answers must hold. */
export const ConnectionCheck = z.strictObject({ signIn: signIn.optional(), probes: z.array(probe).min(1).max(5) });
export type ConnectionCheck = z.infer<typeof ConnectionCheck>;

export const CHECK_PLACEHOLDER = /\{\{\s*([\w-]+)\s*\}\}/g;

/** The fields that a check names, all of which its connection must have. */
export function fieldsOfCheck({ signIn, probes }: ConnectionCheck): string[] {
  const namedIn = (part: unknown): string[] =>
    [...JSON.stringify(part).matchAll(CHECK_PLACEHOLDER)].map(([, name = '']) => name);
  const probed = namedIn(probes.map(({ url, headers }) => [url, headers]));
  return [...new Set(signIn ? [...namedIn(signIn), ...probed.filter((name) => name !== 'accessToken')] : probed)];
}
