import { FindGitHubAccount, ListProjects, Refusal } from '#contracts';
import { handler } from '#eventing';
import { isFinal, isRefusal } from './failures.js';
import { GitHubApi } from './github-api.js';

function ifRefused(error: unknown): undefined {
  if (isFinal(error)) return undefined;
  throw error;
}

export const findAccount = handler(FindGitHubAccount, async ({ data: { login, by } }, { send, get }) => {
  const github = get(GitHubApi);
  const [project] = await send(new ListProjects({ personId: by }));
  // Without a token GitHub allows sixty look-ups an hour, and an Enterprise host may allow none.
  const token =
    (await (project && github.token(project.repo, 'api').catch(ifRefused))) ??
    (await github.lookUpToken().catch(ifRefused));
  const account = await github.account(login, token).catch((error: unknown) => {
    if (token || !isRefusal(error, 'github-credentials')) throw error;
    throw new Refusal(
      'app-not-installed',
      'This GitHub lets me look up a login only once the GitHub App is installed. Pick the person in Slack instead.',
    );
  });
  return account && { id: account.id, login: account.login, isPerson: account.type === 'User' };
});
