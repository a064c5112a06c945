import { FindGitHubAccount, ListProjects } from '#contracts';
import { handler } from '#eventing';
import { isFinal } from './failures.js';
import { GitHubApi } from './github-api.js';

export const findAccount = handler(FindGitHubAccount, async ({ data: { login, by } }, { send, get }) => {
  const github = get(GitHubApi);
  const [project] = await send(new ListProjects({ personId: by }));
  // Without a token GitHub allows sixty look-ups an hour, and an Enterprise host may allow none.
  const token = await (project &&
    github.token(project.repo, 'api').catch((error: unknown) => {
      if (isFinal(error)) return undefined;
      throw error;
    }));
  const account = await github.account(login, token);
  return account && { id: account.id, login: account.login, isPerson: account.type === 'User' };
});
