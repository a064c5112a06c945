import { z } from 'zod';
import { Id, Repo, TextRef } from './ids.js';
import { command, event } from './message.js';

/** An issue on GitHub, or a pull request's conversation. */
export const IssueAddress = z.object({ repo: Repo, issue: z.number().int() });
export type IssueAddress = z.infer<typeof IssueAddress>;

const commentId = z.number().int();
/**
 * Absent for a comment in the conversation. For the `body` of a new issue or pull request, `commentId` is the issue's
 * number. GitHub counts each kind by itself, so only `commentKeyOf` tells two texts apart.
 */
const kind = z.enum(['body', 'review-comment']).optional();

/** Where a review comment stands. `threadId` is the id of its thread's first comment, which takes the replies. */
export const ReviewPlace = z.object({
  path: z.string(),
  line: z.number().int().optional(),
  threadId: z.number().int(),
  reviewId: z.number().int().optional(),
});
export type ReviewPlace = z.infer<typeof ReviewPlace>;

const received = IssueAddress.extend({
  commentId,
  kind,
  onPullRequest: z.boolean().optional(),
  review: ReviewPlace.optional(),
  author: z.object({ id: z.number().int(), login: z.string() }),
  text: TextRef,
});
export type ReceivedComment = z.infer<typeof received>;

/** Unique within an issue. */
export const commentKeyOf = ({ kind, commentId }: Pick<ReceivedComment, 'kind' | 'commentId'>): string =>
  kind ? `${kind}-${commentId}` : String(commentId);

/** A comment that the app keeps on an issue: one for each task, and one for each person it had to turn down. */
export const Notice = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('status'), taskId: Id }),
  z.object({ kind: z.literal('explanation'), githubId: z.number().int(), reason: z.string() }),
]);
export type Notice = z.infer<typeof Notice>;

const route = z.object({ commentId, kind, handoffId: Id });
const wanted = IssueAddress.extend({ notice: Notice });
const posted = z.object({ key: Id, commentId });

export class ReceiveComment extends command('issue.receive-comment', received) {}
/** The first route stays, so a comment that is handled again cannot reach a second task. */
export class RouteComment extends command('issue.route-comment', route) {}
export class WantNotice extends command('issue.want-notice', wanted) {}
export class RecordNotice extends command('issue.record-notice', posted) {}

export const IssueEvent = z.discriminatedUnion('type', [
  event('issue.comment-received', received),
  event('issue.comment-routed', route),
  event('issue.notice-wanted', wanted),
  event('issue.notice-posted', posted),
]);
export type IssueEvent = z.infer<typeof IssueEvent>;
