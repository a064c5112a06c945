import { isAbsolute } from 'node:path';
import { Router } from 'express';
import { z } from 'zod';
import { ApiError, found } from '../errors.js';
import { pushFile } from '../git/pushes.js';
import { reopen } from '../pulls/life.js';
import { editReviewComment } from '../pulls/reviews.js';
import { bodyText, commentText, titleText } from '../rest/input.js';
import type { Site } from '../site.js';
import { fullName, isPull, type Issue, type Repo } from '../store.js';
import { author, issueNumbered, onIssue, repo, repoNamed, requireWriter, user } from './input.js';

const newComment = z.object({ user: author, repo, issue: z.int().positive(), body: commentText });
const commentEdit = z.object({ user, repo, id: z.int(), body: commentText });
const issueEdit = onIssue.extend({ title: titleText.optional(), body: bodyText.optional() });
const labels = z.array(z.string().trim().min(1).max(50)).max(100).optional();
const newIssue = z.object({ user: author, repo, title: titleText, body: bodyText.default(''), labels });
const newRepo = z.object({ repo, from: z.string().refine(isAbsolute, 'must be an absolute path') });
const newCommit = z.object({
  user,
  repo,
  branch: z.string().min(1),
  path: z.string().min(1),
  content: z.string(),
  message: z.string().min(1).optional(),
  /** Where a new branch starts, if not at the default branch. */
  from: z.string().min(1).optional(),
  fork: z.boolean().default(false),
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
    const issue = issueNumbered(repo, input.issue);
    response.json({ id: site.comment(repo, issue, input.user, input.body).id });
  });

  router.post('/issues', (request, response) => {
    const { repo, ...fields } = newIssue.parse(request.body);
    response.json({ number: site.openIssue(repoNamed(site, repo), fields).number });
  });

  router.post('/comments/edit', (request, response) => {
    const { user, id, body, ...input } = commentEdit.parse(request.body);
    const repo = repoNamed(site, input.repo);
    for (const issue of repo.issues) {
      const plain = issue.comments.find((comment) => comment.id === id);
      const inline = issue.reviewComments?.find((comment) => comment.id === id);
      const comment = plain ?? inline;
      if (!comment) continue;
      if (comment.user !== user) requireWriter(user, repo);
      if (inline && isPull(issue)) editReviewComment(site, repo, issue, inline, body, user);
      else site.editComment(repo, issue, comment, body, user);
      return void response.json({ id });
    }
    throw new ApiError(404, `${input.repo} has no comment ${id}`);
  });

  /** The issue or pull request, if the person opened it or may write. */
  function managed({ user, number, ...input }: z.infer<typeof onIssue>): [Repo, Issue, string] {
    const repo = repoNamed(site, input.repo);
    const issue = issueNumbered(repo, number);
    if (issue.user !== user) requireWriter(user, repo);
    return [repo, issue, user];
  }

  router.post('/issues/edit', (request, response) => {
    const input = issueEdit.parse(request.body);
    site.editIssue(...managed(input), input);
    response.json({ ok: true });
  });

  router.post('/issues/close', (request, response) => {
    site.closeIssue(...managed(onIssue.parse(request.body)));
    response.json({ ok: true });
  });

  router.post('/issues/reopen', async (request, response) => {
    await reopen(site, ...managed(onIssue.parse(request.body)));
    response.json({ ok: true });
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
    const { user, from, fork, ...input } = newCommit.parse(request.body);
    const repo = repoNamed(site, input.repo);
    if (!fork) requireWriter(user, repo);
    const start = from && found(await site.git(repo).commitAt(from), `${input.repo} has no ${from}`);
    const sha = await pushFile(site, repo, user, { ...input, start, fork: fork ? user : undefined }).catch(
      badRequest(`Cannot commit ${input.path} to ${input.branch}`),
    );
    response.json({ sha });
  });

  return router;
}
