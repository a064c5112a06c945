import { z } from 'zod';
import { Id, MAX_SECRET, Refusal, SecretValue, type SecretView } from '#contracts';
import { clip } from '#platform';

export const Kept = SecretValue.extend({ by: Id });
export type Kept = z.infer<typeof Kept>;

const MAX_VALUES = 200;
/** They travel in one message, and all go into one process's environment. */
const MAX_TOTAL_BYTES = 100_000;

/** What the computer sets, and what decides how its shell, git and runtime start. */
const RESERVED = [
  /^(HOME|PATH|LANG|SHELL|USER|LOGNAME|PWD|TMPDIR|TERM|DISPLAY|IFS|ENV|BASH_ENV|PS[1-4]|PROMPT_COMMAND|__proto__)$/,
  /^(ADJUTANT|COPILOT|GIT|LD|LC|XDG)_/,
  /^(https?|all|no)_proxy$/i,
  /^(NODE_(OPTIONS|EXTRA_CA_CERTS|DEBUG)|SSL_CERT_(FILE|DIR)|(CURL|REQUESTS)_CA_BUNDLE|PIP_CERT)$/,
];

export const isReserved = (name: string): boolean => RESERVED.some((pattern) => pattern.test(name));

export const without = (kept: Kept[], name: string): Kept[] => kept.filter((one) => one.name !== name);

/** No refusal quotes the value. */
export function withSecret(kept: Kept[], secret: Kept, declared: string[]): Kept[] {
  const { name, value } = secret;
  if (!declared.includes(name)) {
    throw new Refusal('undeclared', `The project's config does not declare ${clip(name, 100)} under secrets.`);
  }
  if (isReserved(name)) throw new Refusal('reserved', `The computer needs ${name} itself. Use another name.`);
  if (!value.trim()) throw new Refusal('invalid', 'The value is empty. To take a value away, clear it.');
  if (value.includes('\0')) throw new Refusal('invalid', 'A variable cannot hold a NUL character.');
  if (value.length > MAX_SECRET) throw new Refusal('too-long', `A value may be ${MAX_SECRET} characters long.`);
  const next = [...without(kept, name), secret];
  if (next.length > MAX_VALUES || Buffer.byteLength(JSON.stringify(next)) > MAX_TOTAL_BYTES) {
    const limit = `${MAX_VALUES} values, of ${MAX_TOTAL_BYTES / 1000} KB together`;
    throw new Refusal('too-many', `A project keeps at most ${limit}. Clear one first.`);
  }
  return next;
}

export function viewsOf(kept: Kept[], declared: string[]): SecretView[] {
  return [...new Set([...declared, ...kept.map(({ name }) => name)])].map((name): SecretView => {
    const by = kept.find((one) => one.name === name)?.by;
    if (!declared.includes(name)) return { name, state: 'undeclared', by };
    return { name, state: by ? 'set' : isReserved(name) ? 'reserved' : 'unset', by };
  });
}
