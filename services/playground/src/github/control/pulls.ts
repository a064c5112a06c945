import { Router } from 'express';
import { z } from 'zod';
import { ApiError, found } from '../errors.js';
import { deleteMergedBranch } from '../pulls/delete-branch.js';
import { causeConflict, merge, openPull } from '../pulls/life.js';
import { reply, submitReview } from '../pulls/reviews.js';
import { bodyText, commentText, titleText } from '../rest/input.js';
import type { Site } from '../site.js';
import type { ReviewComment } from '../store.js';
import { author, onIssue, pullNamed, repo, repoNamed, requireWriter } from './input.js';

const newPull = z.object({
  user: author,
  repo,
  head: z.string().min(1),
  /** The head is in the person's own fork. */
  fork: z.boolean().default(false),
  base: z.string().min(1).optional(),
  title: titleText,
  body: bodyText.default(''),
  draft: z.boolean().default(false),
});
const lineComment = z.object({
  path: z.string().min(1),
  line: z.int().positive(),
  side: z.enum(['LEFT', 'RIGHT']).default('RIGHT'),
  body: commentText,
});
const newReview = onIssue.extend({
  user: author,
  state: z.enum(['commented', 'changes_requested', 'approved']).default('commented'),
  body: bodyText.default(''),
  comments: z.array(lineComment).default([]),
});
const newReply = onIssue.extend({ user: author, comment: z.int(), body: commentText });
const newMerge = onIssue.extend({
  method: z.enum(['merge', 'squash']).default('merge'),
  deleteBranch: z.boolean().default(false),
});

/** What people do with pull requests. */
export function pullControls(site: Site): Router {
  const router = Router();

  router.post('/pulls', async (request, response) => {
    const { repo: name, fork, base, ...wanted } = newPull.parse(request.body);
    const repo = repoNamed(site, name);
    const branches = { base: base ?? repo.defaultBranch, fork: fork ? wanted.user : undefined };
    response.json({ number: (await openPull(site, repo, { ...wanted, ...branches })).number });
  });

  router.post('/pulls/ready', async (request, response) => {
    const input = onIssue.parse(request.body);
    const [repo, issue] = await pullNamed(site, input);
    if (issue.user !== input.user) requireWriter(input.user, repo);
    if (issue.state !== 'open' || !issue.pull.draft) throw new ApiError(422, `#${issue.number} is not an open draft`);
    issue.pull.draft = false;
    site.changed(repo, issue, 'ready_for_review', input.user);
    response.json({ ok: true });
  });

  router.post('/pulls/merge', async (request, response) => {
    const input = newMerge.parse(request.body);
    const [repo, issue] = await pullNamed(site, input);
    requireWriter(input.user, repo);
    const sha = await merge(site, repo, issue, input.user, input.method);
    if (input.deleteBranch) await deleteMergedBranch(site, repo, issue, input.user);
    response.json({ sha });
  });

  router.post('/pulls/conflict', async (request, response) => {
    const input = onIssue.parse(request.body);
    const [repo, issue] = await pullNamed(site, input);
    requireWriter(input.user, repo);
    response.json(await causeConflict(site, repo, issue, input.user));
  });

  router.post('/reviews', async (request, response) => {
    const input = newReview.parse(request.body);
    const { review, comments } = await submitReview(site, ...(await pullNamed(site, input)), input);
    response.json({ id: review.id, comments: comments.map(({ id }) => id) });
  });

  router.post('/reviews/replies', async (request, response) => {
    const input = newReply.parse(request.body);
    const [repo, issue] = await pullNamed(site, input);
    const numbered = (wanted: number): ReviewComment =>
      found(
        issue.reviewComments?.find(({ id }) => id === wanted),
        `#${issue.number} has no review comment ${wanted}`,
      );
    const first = numbered(numbered(input.comment).inReplyTo ?? input.comment);
    response.json({ id: reply(site, repo, issue, first, input.user, input.body).id });
  });

  return router;
}
