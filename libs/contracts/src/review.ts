import { z } from 'zod';
import { Id, Repo, Sha, TextRef } from './ids.js';
import { command, event, query } from './message.js';

/** One thing that a review says: a comment on a line or, with no thread, the review's own text. */
export const ReviewPoint = z.object({
  /** What the engineer calls it. Unique within a task. */
  key: Id,
  /** The first comment of its thread, which takes the replies. */
  threadId: z.number().int().optional(),
});
export type ReviewPoint = z.infer<typeof ReviewPoint>;

const reviewId = z.number().int();

export const ReceivedReview = z.object({
  reviewId,
  repo: Repo,
  pullRequest: z.number().int(),
  by: Id,
  login: z.string(),
  /** The commit that was reviewed. */
  sha: Sha.optional(),
  points: z.array(ReviewPoint).min(1),
  /** What the engineer is told. */
  note: TextRef,
});
export type ReceivedReview = z.infer<typeof ReceivedReview>;

const answer = z.object({
  key: Id,
  words: TextRef,
  /** It holds the change, and was seen on the task's branch. */
  commit: Sha.optional(),
  subject: z.string().optional(),
  /** The engineer has had words from Slack, so its own go there and not to GitHub. */
  keptInSlack: z.boolean().optional(),
});
/** Why a point has no answer from the engineer. */
export const Silence = z.enum(['skipped', 'failed', 'stopped', 'closed']);
export type Silence = z.infer<typeof Silence>;
const ending = z.object({ reviewId, why: Silence });
const passedOver = z.object({ reviewId });
const posted = z.object({ key: Id, commentId: z.number().int() });

// Each of these goes to the id of the task whose pull request was reviewed.
export class ReceiveReview extends command('reviews.receive', ReceivedReview) {}
/** The first judgement stays, so that no later edit or new right makes an old review start work. */
export class PassOverReview extends command('reviews.pass-over', passedOver) {}
export class AnswerReviewPoint extends command('reviews.answer', answer) {}
export class EndReviewRound extends command('reviews.end-round', ending) {}
export class RecordReviewReply extends command('reviews.record-reply', posted) {}

export const ReviewsEvent = z.discriminatedUnion('type', [
  event('reviews.received', ReceivedReview),
  event('reviews.passed-over', passedOver),
  event('reviews.answered', answer),
  event('reviews.round-ended', ending.extend({ unanswered: z.array(Id) })),
  event('reviews.reply-posted', posted),
]);
export type ReviewsEvent = z.infer<typeof ReviewsEvent>;

/** The reviews whose round has yet to end, each with only the points that have no answer. */
export class ListOpenReviews extends query(
  'reviews.list-open',
  z.object({ taskId: Id }),
  z.array(ReceivedReview.extend({ points: z.array(ReviewPoint) })),
) {}
