import { Router, type Request } from 'express';
import { z } from 'zod';
import { BOT } from '../accounts.js';
import { requireRepo } from '../auth.js';
import { found, validationFailed } from '../errors.js';
import { editReviewComment, reply } from '../pulls/reviews.js';
import type { Site } from '../site.js';
import { isPull, type Pull, type Repo, type Review, type ReviewComment } from '../store.js';
import { commentText, sendPage, validated } from './input.js';
import { pullIn } from './pulls.js';
import { serveReactions } from './reactions.js';
import { ReviewShapes } from './review-shapes.js';

const RESOURCE = 'PullRequestReviewComment';
const newText = z.object({ body: commentText });

const withId = <T extends { id: number }>(request: Request, items: T[] = []): T | undefined =>
  items.find(({ id }) => String(id) === request.params.id);

/** Reviews, their comments on lines, and the replies to those. */
export function reviewRoutes(site: Site): Router {
  const { store, origin } = site;
  const shapes = new ReviewShapes(site.shapes);
  const router = Router();

  function commentIn(request: Request, level: 'read' | 'write'): [Repo, Pull, ReviewComment] {
    const repo = requireRepo(store, request, level, 'pull_requests');
    const pull = found(repo.issues.filter(isPull).find(({ reviewComments }) => withId(request, reviewComments)));
    return [repo, pull, found(withId(request, pull.reviewComments))];
  }

  async function reviewIn(request: Request): Promise<[Repo, Pull, Review]> {
    const [repo, pull] = await pullIn(site, request, 'read');
    return [repo, pull, found(withId(request, pull.reviews))];
  }

  router.get('/repos/:owner/:repo/pulls/:number/reviews', async (request, response) => {
    const [repo, pull] = await pullIn(site, request, 'read');
    sendPage(
      origin,
      request,
      response,
      (pull.reviews ?? []).map((review) => shapes.review(repo, pull, review)),
    );
  });

  router.get('/repos/:owner/:repo/pulls/:number/reviews/:id', async (request, response) => {
    response.json(shapes.review(...(await reviewIn(request))));
  });

  router.get('/repos/:owner/:repo/pulls/:number/reviews/:id/comments', async (request, response) => {
    const [repo, pull, { id }] = await reviewIn(request);
    const comments = (pull.reviewComments ?? []).filter(({ reviewId }) => reviewId === id);
    sendPage(
      origin,
      request,
      response,
      comments.map((comment) => shapes.commentOfReview(repo, pull, comment)),
    );
  });

  router.get('/repos/:owner/:repo/pulls/:number/comments', async (request, response) => {
    const [repo, pull] = await pullIn(site, request, 'read');
    sendPage(
      origin,
      request,
      response,
      (pull.reviewComments ?? []).map((comment) => shapes.comment(repo, pull, comment)),
    );
  });

  router.post('/repos/:owner/:repo/pulls/:number/comments/:id/replies', async (request, response) => {
    const [repo, pull] = await pullIn(site, request, 'write');
    const first = found(withId(request, pull.reviewComments), 'Parent comment not found');
    if (first.inReplyTo) throw validationFailed({ resource: RESOURCE, field: 'in_reply_to', code: 'invalid' });
    const { body } = validated(RESOURCE, newText, request.body);
    response.status(201).json(shapes.comment(repo, pull, reply(site, repo, pull, first, BOT.login, body)));
  });

  router
    .route('/repos/:owner/:repo/pulls/comments/:id')
    .get((request, response) => void response.json(shapes.comment(...commentIn(request, 'read'))))
    .patch((request, response) => {
      const target = commentIn(request, 'write');
      editReviewComment(site, ...target, validated(RESOURCE, newText, request.body).body, BOT.login);
      response.json(shapes.comment(...target));
    });

  serveReactions(site, router, 'pulls/comments/:id', (request, level) => commentIn(request, level)[2]);

  return router;
}
