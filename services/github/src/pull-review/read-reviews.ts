import { FindTask, idFrom, isFinal, PassOverReview, ReceiveReview, type TaskView } from '#contracts';
import type { Context } from '#eventing';
import { GitHubApi } from '../api/github-api.js';
import { wasEdited } from '../delivery/was-edited.js';
import { askerOf } from '../issue/asker.js';
import { showReceipt } from '../issue/show-receipt.js';
import { commentsOf, isSubmitted, noteOf, pointsOf, Review, ReviewComment, type Point } from './review-points.js';
import { isJudged, reviews } from './reviews.js';

/** Anyone who can write may edit anyone's words, so edited ones only come along with some that are not. */
async function hasOwnWords(github: GitHubApi, repo: string, points: Point[]): Promise<boolean> {
  for (const { nodeId } of points) if (!(await wasEdited(github, repo, nodeId))) return true;
  return false;
}

async function judge(
  { id: taskId, projectId, repo }: TaskView,
  pullRequest: number,
  review: Review,
  comments: ReviewComment[],
  context: Context,
): Promise<void> {
  const { send, get, texts } = context;
  const github = get(GitHubApi);
  const { id: reviewId, user: author, state, body, commit_id } = review;
  // Only an approval can be empty, so GitHub has yet to list the comments of any other.
  if (state !== 'APPROVED' && !body && !commentsOf(review, comments).length) return;
  const points = pointsOf(review, comments, await github.slug());
  const asker = author && points.length ? await askerOf({ repo, author }, context) : undefined;
  const id = idFrom('review', taskId, reviewId);
  if (!author || !asker?.projectIds.includes(projectId) || !(await hasOwnWords(github, repo, points))) {
    await send(new PassOverReview(taskId, { reviewId }, id));
    return;
  }
  const note = await texts.put(projectId, id, noteOf(review, points));
  const who = { by: asker.personId, login: author.login };
  await send(
    new ReceiveReview(taskId, { reviewId, repo, pullRequest, ...who, sha: commit_id ?? undefined, points, note }, id),
  );
  // Only the first comment gets one, since GitHub limits how fast an app may write.
  const commentId = points.find((point) => point.commentId)?.commentId;
  if (commentId) await showReceipt(github, { repo, commentId, kind: 'review-comment' });
}

/** Takes each new review of a task's pull request whole, so that its comments make one round however they were heard of. */
export async function readReviews(taskId: string, context: Context): Promise<void> {
  const { send, get, store } = context;
  const task = await send(new FindTask({ id: taskId }));
  if (!task?.pullRequest || isFinal(task.status) || task.deletedProject) return;
  const github = get(GitHubApi);
  const { number } = task.pullRequest;
  const known = await store.load(reviews, taskId);
  const fresh = (await github.list(task.repo, 'GET /pulls/{number}/reviews', Review, { number })).filter(
    (review) => review.user?.type === 'User' && isSubmitted(review) && !isJudged(known, review.id),
  );
  if (!fresh.length) return;
  const comments = await github.list(task.repo, 'GET /pulls/{number}/comments', ReviewComment, { number });
  for (const review of fresh) await judge(task, number, review, comments, context);
}
