import { z } from 'zod';
import { Id, idFrom, Repo, TextRef, Time } from './ids.js';
import { command, event } from './message.js';

/** An issue on GitHub, or a pull request's conversation. */
export const IssueAddress = z.object({ repo: Repo, issue: z.number().int() });
export type IssueAddress = z.infer<typeof IssueAddress>;

export const issueIdOf = ({ repo, issue }: IssueAddress): string => idFrom('issue', repo.toLowerCase(), issue);

/** Where an answer goes: the conversation, or the review thread whose first comment is `threadId`. */
export const GitHubPlace = IssueAddress.extend({ threadId: z.number().int().optional() });
export type GitHubPlace = z.infer<typeof GitHubPlace>;

const commentId = z.number().int();
/**
 * Absent for a comment in the conversation. For the `body` of a new issue or pull request, `commentId` is the issue's
 * number. GitHub counts each kind by itself, so only `commentKeyOf` tells two texts apart.
 */
const kind = z.enum(['body', 'review-comment', 'review']).optional();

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

/**
 * A comment of the app's. An issue has one status for each task, and one explanation for each person turned down.
 * A note is in Adjutant's own words, and an answer or a question in a model's.
 */
export const Notice = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('status'), taskId: Id }),
  z.object({ kind: z.literal('explanation'), githubId: z.number().int(), reason: z.string() }),
  z.object({ kind: z.literal('note'), id: Id, text: z.string() }),
  z.object({ kind: z.literal('answer'), id: Id, text: TextRef }),
  z.object({ kind: z.literal('question'), id: Id, text: TextRef }),
]);
export type Notice = z.infer<typeof Notice>;

/** With `taskId` it goes to that task, and no handoff is made. `asked` counts towards its author's daily limit. */
const route = z.object({
  commentId,
  kind,
  handoffId: Id,
  taskId: Id.optional(),
  asked: z.object({ githubId: z.number().int(), at: Time }).optional(),
});
const wanted = GitHubPlace.extend({ notice: Notice });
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
