import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { messageOf, OperatorError } from './errors.js';
import { readYaml } from './yaml.js';

// An operator's files are read with every scalar as text, so that `8080` and `"8080"` mean the same.

const text = z.string({ error: ({ input }) => (input === undefined ? 'is missing' : 'must be text') });

export const scalars = {
  text,
  words: (max: number): z.ZodString => text.trim().min(1, 'is empty').max(max, `is over ${max} characters`),
  flag: text
    .toLowerCase()
    .pipe(z.enum(['true', 'false'], { error: 'must be true or false' }))
    .transform((value) => value === 'true'),
  wholeNumber: (min: number, max: number): z.ZodType<number, string> => {
    const error = `must be a whole number from ${min} to ${max}`;
    return text.trim().regex(/^\d+$/, error).transform(Number).pipe(z.number().min(min, error).max(max, error));
  },
};

/** The folders that each define one of `what`, such as "templates". */
export function foldersIn(root: string, what: string): string[] {
  try {
    const paths = readdirSync(root)
      .filter((name) => !name.startsWith('.'))
      .map((name) => join(root, name));
    return paths.filter((path) => statSync(path).isDirectory());
  } catch (error) {
    throw new OperatorError(`Cannot read the ${what} in ${root}: ${messageOf(error)}`);
  }
}

function sentenceOf(issue: z.core.$ZodIssue): string {
  const [path, message] =
    issue.code === 'unrecognized_keys'
      ? [[...issue.path, issue.keys[0]], 'is not a known key']
      : [issue.path, issue.message];
  return path.length ? `${path.join('.')}: ${message}` : `It ${message}`;
}

/** Throws what `wrong` makes of the problem, which names the key. */
export function readYamlFile<S extends z.ZodType>(
  file: string,
  schema: S,
  wrong: (file: string, problem: string) => Error,
): z.output<S> {
  let content: unknown;
  try {
    content = readYaml(readFileSync(file));
  } catch (error) {
    throw wrong(file, messageOf(error));
  }
  const parsed = schema.safeParse(content);
  if (!parsed.success) throw wrong(file, parsed.error.issues.slice(0, 5).map(sentenceOf).join('; '));
  return parsed.data;
}
