import { ApiError } from '../errors.js';
import { ReviewShapes } from '../rest/review-shapes.js';
import type { Json } from '../rest/shapes.js';
import type { Site } from '../site.js';
import { timestamp, type Pull, type Repo, type Review, type ReviewComment } from '../store.js';
import { placeIn } from './patch.js';

type Verdict = Pick<Review, 'user' | 'state' | 'body'>;
type Draft = Pick<ReviewComment, 'body' | 'path' | 'side' | 'line' | 'original' | 'inReplyTo'>;
interface Submitted {
  review: Review;
  comments: ReviewComment[];
}

export async function submitReview(
  site: Site,
  repo: Repo,
  issue: Pull,
  { user, state, body, comments }: Verdict & { comments: (Pick<Draft, 'body' | 'path' | 'side'> & { line: number })[] },
): Promise<Submitted> {
  if (state !== 'commented' && user === issue.user)
    throw new ApiError(422, 'You can only comment on your own pull request');
  if (state !== 'approved' && !body.trim() && comments.length === 0)
    throw new ApiError(422, 'A review needs a comment');
  return site.inTurn(async () => {
    const [git, { sha, baseSha }] = [site.git(repo), issue.pull];
    const from = (await git.mergeBase(baseSha, sha)) ?? baseSha;
    const drafts: Draft[] = [];
    for (const comment of comments) {
      const { path, side, line } = comment;
      const place = placeIn(await git.patch(from, sha, path).catch(() => ''), side, line);
      if (!place) throw new ApiError(422, `Line ${line} of ${path} is not part of the diff`);
      drafts.push({ ...comment, original: { sha, line, ...place } });
    }
    return publish(site, repo, issue, { user, state, body }, drafts);
  });
}

/** As on GitHub, a reply is a review of its own, with no text. */
export function reply(
  site: Site,
  repo: Repo,
  issue: Pull,
  first: ReviewComment,
  user: string,
  body: string,
): ReviewComment {
  const { id, path, side, line, original } = first;
  const draft = { body, path, side, line, original, inReplyTo: id };
  return publish(site, repo, issue, { user, state: 'commented', body: '' }, [draft]).comments[0]!;
}

export function editReviewComment(
  site: Site,
  repo: Repo,
  issue: Pull,
  comment: ReviewComment,
  body: string,
  user: string,
): void {
  const changes = { body: { from: comment.body } };
  Object.assign(comment, { body, updatedAt: timestamp(), editedAt: timestamp() });
  site.touch(issue);
  announce(site, repo, issue, comment, user, { action: 'edited', changes });
}

function publish(site: Site, repo: Repo, issue: Pull, verdict: Verdict, drafts: Draft[]): Submitted {
  const review = { ...verdict, id: site.store.nextId(), sha: issue.pull.sha, submittedAt: timestamp() };
  const comments = drafts.map((draft) => ({
    ...site.newComment(review.user, draft.body),
    ...draft,
    reviewId: review.id,
  }));
  (issue.reviews ??= []).push(review);
  (issue.reviewComments ??= []).push(...comments);
  site.touch(issue);
  site.webhooks.announce(repo, 'pull_request_review', review.user, {
    action: 'submitted',
    // Unlike the API, a webhook has the state in lower case, and null for no text.
    review: {
      ...new ReviewShapes(site.shapes).review(repo, issue, review),
      state: review.state,
      body: review.body || null,
    },
    pull_request: site.shapes.pull(repo, issue),
  });
  for (const comment of comments) announce(site, repo, issue, comment, review.user, { action: 'created' });
  return { review, comments };
}

function announce(
  { shapes, webhooks }: Site,
  repo: Repo,
  issue: Pull,
  comment: ReviewComment,
  user: string,
  fields: Json,
): void {
  const shown = {
    comment: new ReviewShapes(shapes).comment(repo, issue, comment),
    pull_request: shapes.pull(repo, issue),
  };
  webhooks.announce(repo, 'pull_request_review_comment', user, { ...fields, ...shown });
}
