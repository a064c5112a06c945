import { z } from 'zod';
import { ConnectionField } from '#contracts';
import { scalars } from '#platform';
import { Check } from '../health/check.js';

const { flag, text, words } = scalars;

const MAX_FIELDS = 10;
/** Commands that the computer needs, or that the read-only rule trusts. */
const TAKEN = /^(sh|bash|env|node|git|curl|tar|desktop|cat|cd|cut|echo|grep|head|jq|sort|tail|tr|uniq|wc)$/;

const compiles = (source: string): boolean => {
  try {
    return !!new RegExp(source);
  } catch {
    return false;
  }
};

const Field = z
  .strictObject({
    label: words(60),
    kind: z.enum(ConnectionField.shape.kind.options, { error: 'must be text, url, host or secret' }).default('text'),
    hint: words(300).optional(),
    default: words(300).optional(),
    pattern: words(300).refine(compiles, 'is not a regular expression').optional(),
    optional: flag.default(false),
    multiline: flag.default(false),
  })
  .refine((field) => field.kind !== 'secret' || !field.default, { path: ['default'], error: 'is not for a secret' });
export type Field = z.infer<typeof Field>;

const Cli = z.strictObject({
  command: text
    .regex(/^[a-z][\w-]{1,39}$/, 'must be the plain name of a program')
    .refine((name) => !TAKEN.test(name), 'is a command that the computer needs for itself'),
  env: z.record(z.string().regex(/^[A-Za-z_]\w*$/), text, { error: 'must give each variable by its name' }).default({}),
  login: words(4000).optional(),
  readOnly: z
    .array(words(100).regex(/^(\.\.\. )?[\w:-]+( [\w:-]+){0,9}$/, 'must be subcommands, such as "issue list"'), {
      error: 'must be a list',
    })
    .default([]),
});

/** A connection's `connection.yaml`. */
export const Definition = z.strictObject(
  {
    title: words(24),
    description: words(200),
    help: z
      .url({ protocol: /^https$/, error: 'must be an https URL' })
      .max(500)
      .optional(),
    fields: z
      .record(z.string().regex(/^[a-z]\w{0,39}$/), Field, { error: 'must give each field by a lower-case name' })
      .refine((fields) => Object.keys(fields).length > 0, 'is empty')
      .refine((fields) => Object.keys(fields).length <= MAX_FIELDS, `has more than ${MAX_FIELDS}`),
    cli: Cli.optional(),
    check: Check.optional(),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must hold title, description and fields' : undefined) },
);
type Definition = z.infer<typeof Definition>;

/** A folder, as read. */
export interface Connection extends Omit<Definition, 'cli'> {
  name: string;
  cli?: z.infer<typeof Cli> & { skill: string; install: string };
}
