import { FindPerson, ListProjects, MayUseApp, type ReceivedComment } from '#contracts';
import type { Context } from '#eventing';
import { GitHubApi } from '../api/github-api.js';
import { permissionOf } from '../repo/permission.js';

export interface Asker {
  personId: string;
  /** Those of the repo's projects that they are a member of. New work goes to the first. */
  projectIds: [string, ...string[]];
}

/** Nothing unless the account is a signed-in member's, and can write to the repo. */
export async function askerOf(
  { repo, author }: Pick<ReceivedComment, 'repo' | 'author'>,
  { send, get }: Context,
): Promise<Asker | undefined> {
  const personId = (await send(new FindPerson({ githubId: author.id })))?.id;
  if (!personId) return undefined;
  const [first, ...others] = (await send(new ListProjects({ personId, repo }))).map(({ id }) => id);
  if (!first || !(await send(new MayUseApp({ personId })))) return undefined;
  if ((await permissionOf(get(GitHubApi), repo, author)) !== 'write') return undefined;
  return { personId, projectIds: [first, ...others] };
}
