import { z } from 'zod';
import { FindPerson, LookUpRepo, Refusal, Repo, type RepoLookUp } from '#contracts';
import { handler } from '#eventing';
import { isRefusal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { permissionOf } from './permission.js';

type Found = RepoLookUp['found'];

async function find(github: GitHubApi, repo: string, account: { id: number; login: string }): Promise<Found> {
  if (!(await github.findInstallation(repo))) {
    const name = (await github.publicRepo(repo))?.full_name;
    if (!name) return undefined;
    // GitHub answers for a repo's former name, and the app may be installed under its present one.
    const wasRenamed = name.toLowerCase() !== repo.toLowerCase();
    return wasRenamed ? find(github, name, account) : { repo: name, installed: false, canWrite: false };
  }
  const permission = await permissionOf(github, repo, account);
  if (permission === 'none') return undefined;
  const { full_name } = await github.call(repo, 'GET ', z.object({ full_name: Repo }));
  return { repo: full_name, installed: true, canWrite: permission === 'write' };
}

/** GitHub's own reason would tell that the repo exists. */
function ifRefused(error: unknown): undefined {
  if (isRefusal(error, 'github-refused', 'github-not-found', 'app-not-installed')) return undefined;
  throw error;
}

export const lookUpRepo = handler(LookUpRepo, async ({ data: { repo, personId } }, { send, get }) => {
  const account = (await send(new FindPerson({ id: personId })))?.github;
  if (!account) throw new Refusal('not-signed-in', 'Sign in with GitHub in my Home tab first.');
  const github = get(GitHubApi);
  const [found, installUrl] = await Promise.all([find(github, repo, account).catch(ifRefused), github.installUrl()]);
  return { found, installUrl };
});
