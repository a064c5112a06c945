import { z } from 'zod';
import { Id, Repo } from './ids.js';
import { action, Nothing, query } from './message.js';

export const MAX_SECRET = 10_000;

/** `reserved`: the computer needs that variable itself. `undeclared`: it has a value that the config no longer names. */
export const SecretView = z.object({
  name: z.string(),
  state: z.enum(['set', 'unset', 'reserved', 'undeclared']),
  by: Id.optional(),
});
export type SecretView = z.infer<typeof SecretView>;

export const SecretValue = z.object({ name: z.string(), value: z.string() });
export type SecretValue = z.infer<typeof SecretValue>;

const member = z.object({ projectId: Id, by: Id });

// None of these is a command, since nothing about a value may reach the log.
export class SetSecret extends action('secret.set', member.extend(SecretValue.shape), Nothing) {}
export class ClearSecret extends action('secret.clear', member.extend({ name: z.string() }), Nothing) {}
export class ListSecrets extends query('secret.list', member, z.array(SecretView)) {}

/** For a job's turn: those of `names` that have a value and are still declared. Refused unless `by` is a member. */
export class ReleaseSecrets extends query(
  'secret.release',
  member.extend({ names: z.array(z.string()) }),
  z.array(SecretValue),
) {}
/** What to keep out of a repo. It covers only this person's own projects, or a refusal would confirm an outsider's guess. */
export class ReadRepoSecrets extends query(
  'secret.of-repo',
  z.object({ repo: Repo, personId: Id }),
  z.array(SecretValue),
) {}
