import { isAbsolute } from 'node:path';
import { Router } from 'express';
import { z } from 'zod';
import { accountNamed, PEOPLE } from '../accounts.js';
import { ApiError, found } from '../errors.js';
import { bodyText, commentText, titleText } from '../rest/input.js';
import type { Site } from '../site.js';
import { fullName } from '../store.js';
import { repoNamed } from './views.js';

const user = z.enum(PEOPLE.map(({ login }) => login));
const repo = z
  .string()
  .regex(/^(?!api\/)[a-z\d][a-z\d-]{0,38}\/(?!\.+$|.*\.git$)[\w.-]{1,100}$/i, 'must look like owner/name');

const newComment = z.object({ user, repo, issue: z.int().positive(), body: commentText });
const newIssue = z.object({ user, repo, title: titleText, body: bodyText.default('') });
const newRepo = z.object({ repo, from: z.string().refine(isAbsolute, 'must be an absolute path') });
const newCommit = z.object({
  user,
  repo,
  branch: z.string().min(1),
  path: z.string().min(1),
  content: z.string(),
  message: z.string().min(1).optional(),
});

const badRequest =
  (what: string) =>
  (error: Error): never => {
    throw new ApiError(400, `${what}: ${error.message}`);
  };

/** What people do on GitHub. */
export function actionRoutes(site: Site): Router {
  const { store } = site;
  const router = Router();

  router.post('/comments', (request, response) => {
    const input = newComment.parse(request.body);
    const repo = repoNamed(site, input.repo);
    const issue = found(repo.issues[input.issue - 1], `${input.repo} has no issue ${input.issue}`);
    response.json({ id: site.comment(repo, issue, input.user, input.body).id });
  });

  router.post('/issues', (request, response) => {
    const { repo, ...fields } = newIssue.parse(request.body);
    response.json({ number: site.openIssue(repoNamed(site, repo), fields).number });
  });

  router.post('/repos', async (request, response) => {
    const input = newRepo.parse(request.body);
    const [owner = '', name = ''] = input.repo.split('/');
    const git = site.git({ owner, name });
    await git.create();
    const defaultBranch = await git.replaceWith(input.from).catch(badRequest(`Cannot import ${input.from}`));
    const repo = Object.assign(store.repo(input.repo) ?? site.addRepo(owner, name, defaultBranch), { defaultBranch });
    const branches = await site.followBranches(repo);
    store.save();
    response.json({ repo: fullName(repo), branches: Object.fromEntries(branches) });
  });

  router.post('/commits', async (request, response) => {
    const { user, branch, path, content, message = `Update ${path}`, ...input } = newCommit.parse(request.body);
    const repo = repoNamed(site, input.repo);
    const author = found(accountNamed(user));
    if (author.permission === 'read') throw new ApiError(403, `${user} may not write to ${input.repo}`);
    const branches = await site.git(repo).branches();
    const before = branches.get(branch);
    const sha = await site
      .git(repo)
      .commitFile(path, content, { branch, parent: before ?? branches.get(repo.defaultBranch), message, author })
      .catch(badRequest(`Cannot commit ${path} to ${branch}`));
    const ref = `refs/heads/${branch}`;
    store.state.pushes.push({ repo: fullName(repo), user, ref, before: before ?? '0'.repeat(40), after: sha });
    await site.followBranches(repo);
    store.save();
    response.json({ sha });
  });

  return router;
}
