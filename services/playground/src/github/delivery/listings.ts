import { Router, type Request } from 'express';
import { z } from 'zod';
import { requireRepo } from '../auth.js';
import { sendPage, validated } from '../rest/input.js';
import { ReviewShapes } from '../rest/review-shapes.js';
import { Shapes } from '../rest/shapes.js';
import type { Site } from '../site.js';
import { isPull } from '../store.js';

interface Dated {
  id: number;
  createdAt: string;
  updatedAt?: string;
}

const listing = z.object({
  since: z.iso.datetime().optional(),
  sort: z.enum(['created', 'updated']).default('created'),
  direction: z.enum(['asc', 'desc']).optional(),
});

/** Applies a request's `since`, `sort` and `direction`. */
export function asAsked<T extends Dated>(request: Request, items: T[], usual: 'asc' | 'desc'): T[] {
  const { since, sort, direction = usual } = validated('Listing', listing, request.query);
  const updated = ({ createdAt, updatedAt = createdAt }: T): number => Date.parse(updatedAt);
  const sorted = items
    .filter((item) => !since || updated(item) >= Date.parse(since))
    .sort((a, b) => (sort === 'updated' ? updated(a) - updated(b) : 0) || a.id - b.id);
  return direction === 'desc' ? sorted.reverse() : sorted;
}

/** A whole repo's comments. To be mounted before the routes that would take `comments` for a number. */
export function listingRoutes({ store, origin }: Site): Router {
  const shapes = new Shapes(origin);
  const reviewShapes = new ReviewShapes(shapes);
  return Router()
    .get('/repos/:owner/:repo/issues/comments', (request, response) => {
      const repo = requireRepo(store, request, 'read', 'issues', 'pull_requests');
      const all = repo.issues.flatMap((issue) => issue.comments.map((comment) => ({ ...comment, issue })));
      const shaped = asAsked(request, all, 'asc').map((comment) => shapes.comment(repo, comment.issue, comment));
      sendPage(origin, request, response, shaped);
    })
    .get('/repos/:owner/:repo/pulls/comments', (request, response) => {
      const repo = requireRepo(store, request, 'read', 'pull_requests');
      const all = repo.issues
        .filter(isPull)
        .flatMap((pull) => (pull.reviewComments ?? []).map((comment) => ({ ...comment, pull })));
      const shaped = asAsked(request, all, 'asc').map((comment) => reviewShapes.comment(repo, comment.pull, comment));
      sendPage(origin, request, response, shaped);
    });
}
