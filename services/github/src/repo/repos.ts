import { z } from 'zod';
import {
  CheckRepoAccess,
  FindPerson,
  IsProjectRepo,
  MintRepoToken,
  ReadBranchHead,
  ReadDefaultHead,
  ReadRepoFile,
  Refusal,
  Sha,
} from '#contracts';
import { handler } from '#eventing';
import { ifMissing } from '../api/failures.js';
import { GitHubApi, mayChangeWorkflows, notInstalledOn } from '../api/github-api.js';
import { permissionOf } from './permission.js';

// The file travels in one NATS message, in base64.
const LARGEST_FILE_BYTES = 700_000;

const RepoDetails = z.object({ default_branch: z.string() });
const Ref = z.object({ object: z.object({ sha: Sha }) });
const Contents = z.union([
  z.array(z.unknown()),
  z.object({ type: z.string(), size: z.number(), content: z.string().default('') }),
]);

export const repoHandlers = [
  handler(CheckRepoAccess, async ({ data: { repo, personId, asSubmodule } }, { send, get }) => {
    const account = (await send(new FindPerson({ id: personId })))?.github;
    if (!account) throw new Refusal('not-signed-in', `Working on ${repo} needs a GitHub sign-in, and there is none.`);
    const github = get(GitHubApi);
    const installation = await github.findInstallation(repo);
    if (!installation) {
      const open = await github.publicRepo(repo);
      // Or any agent could fill the disk with mirrors of whatever is public.
      if (!open || !(asSubmodule || (await send(new IsProjectRepo({ repo }))))) throw notInstalledOn(repo);
      return { canWrite: false, defaultBranch: open.default_branch, appCanChangeWorkflows: false, lacksApp: true };
    }
    const permission = await permissionOf(github, repo, account);
    if (permission === 'none') {
      throw new Refusal('no-repo-access', `The GitHub account ${account.login} has no access to ${repo}.`);
    }
    const details = await github.call(repo, 'GET ', RepoDetails);
    return {
      canWrite: permission === 'write',
      defaultBranch: details.default_branch,
      appCanChangeWorkflows: mayChangeWorkflows(installation),
    };
  }),

  handler(MintRepoToken, async ({ data: { repo, write } }, { get }) => {
    const github = get(GitHubApi);
    const token = await (write ? github.token(repo, 'push') : github.readingToken(repo, 'fetch'));
    return { token, gitUrl: github.gitUrl(repo) };
  }),

  handler(ReadRepoFile, async ({ data: { repo, path, maxBytes } }, { get }) => {
    const entry = await get(GitHubApi).call(repo, 'GET /contents/{path}', Contents, { path }).catch(ifMissing);
    if (!entry) return undefined;
    if (Array.isArray(entry) || entry.type !== 'file')
      throw new Refusal('not-a-file', `${path} in ${repo} is not a file.`);
    const limit = Math.min(maxBytes, LARGEST_FILE_BYTES);
    if (entry.size > limit) {
      throw new Refusal('too-long', `${path} in ${repo} is ${entry.size} bytes long, and the limit is ${limit}.`);
    }
    return entry.content.replace(/\s/g, '');
  }),

  handler(ReadDefaultHead, async ({ data: { repo } }, { get, send }) => {
    const details = await get(GitHubApi).call(repo, 'GET ', RepoDetails);
    return send(new ReadBranchHead({ repo, branch: details.default_branch }));
  }),

  handler(ReadBranchHead, async ({ data: { repo, branch } }, { get }) => {
    const ref = await get(GitHubApi)
      .call(repo, 'GET /git/ref/{ref}', Ref, { ref: `heads/${branch}` })
      .catch(ifMissing);
    return ref?.object.sha;
  }),
];
