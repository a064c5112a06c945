import { z } from 'zod';
import { accountNamed, mayWrite, OTHER_BOT, PEOPLE } from '../accounts.js';
import { ApiError, found } from '../errors.js';
import type { Site } from '../site.js';
import { fullName, isPull, type Issue, type Pull, type Repo } from '../store.js';

export const user = z.enum(PEOPLE.map(({ login }) => login));
export const author = z.enum([...user.options, OTHER_BOT.login]);
export const repo = z
  .string()
  .regex(/^(?!api\/)[a-z\d][a-z\d-]{0,38}\/(?!\.+$|.*\.git$)[\w.-]{1,100}$/i, 'must look like owner/name');
export const onIssue = z.object({ user, repo, number: z.int().positive() });

export const repoNamed = ({ store }: Site, name: string): Repo => found(store.repo(name), `There is no repo ${name}`);

export const issueNumbered = (repo: Repo, number: number): Issue =>
  found(repo.issues[number - 1], `${fullName(repo)} has no issue ${number}`);

export async function pullNamed(site: Site, input: { repo: string; number: number }): Promise<[Repo, Pull]> {
  const repo = repoNamed(site, input.repo);
  await site.followBranches(repo);
  const pull = repo.issues.filter(isPull).find(({ number }) => number === input.number);
  return [repo, found(pull, `${fullName(repo)} has no pull request ${input.number}`)];
}

export function requireWriter(login: string, repo: Repo): void {
  if (!mayWrite(found(accountNamed(login)))) throw new ApiError(403, `${login} may not write to ${fullName(repo)}`);
}
