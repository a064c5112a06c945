import { z } from 'zod';
import type { ReceivedComment } from '#contracts';
import type { CommentText } from '../issue/request.js';

const User = z.object({ id: z.int(), login: z.string(), type: z.string() }).nullable();

/** An issue, or a pull request in either of its shapes. */
export const Issue = z.object({
  number: z.int(),
  title: z.string(),
  body: z.string().nullish(),
  pull_request: z.unknown().optional(),
});
export type Issue = z.infer<typeof Issue>;

export const NewIssue = Issue.extend({ user: User });

export const Comment = z.object({ id: z.int(), body: z.string().default(''), user: User });

export const ReviewComment = Comment.extend({
  path: z.string(),
  line: z.int().nullish(),
  original_line: z.int().nullish(),
  in_reply_to_id: z.int().nullish(),
  pull_request_review_id: z.int().nullish(),
});

/** Something that was just written, the same whether a webhook or a poll brought it. */
export interface NewText extends Omit<ReceivedComment, 'text'> {
  words: CommentText;
}

/** Bots, this app among them, and deleted accounts ask for nothing. */
export const mayHoldMention = ({ user, body }: { user: z.infer<typeof User>; body?: string | null }): boolean =>
  user?.type === 'User' && Boolean(body?.includes('@'));

export function textOfComment(repo: string, issue: Issue, comment: z.infer<typeof Comment>): NewText | undefined {
  if (!comment.user || !mayHoldMention(comment)) return undefined;
  return {
    repo,
    issue: issue.number,
    commentId: comment.id,
    onPullRequest: Boolean(issue.pull_request),
    author: { id: comment.user.id, login: comment.user.login },
    words: { comment: comment.body, title: issue.title, description: issue.body ?? '' },
  };
}

export function textOfBody(
  repo: string,
  { number, user, body, ...issue }: z.infer<typeof NewIssue>,
): NewText | undefined {
  const text = textOfComment(repo, { ...issue, number }, { id: number, user, body: body ?? '' });
  return text && { ...text, kind: 'body' };
}

export function textOfReviewComment(
  repo: string,
  pull: Issue,
  comment: z.infer<typeof ReviewComment>,
): NewText | undefined {
  const text = textOfComment(repo, pull, comment);
  const review = {
    path: comment.path,
    line: comment.line ?? comment.original_line ?? undefined,
    threadId: comment.in_reply_to_id ?? comment.id,
    reviewId: comment.pull_request_review_id ?? undefined,
  };
  return text && { ...text, kind: 'review-comment', onPullRequest: true, review };
}

export const Review = Comment.extend({
  body: z
    .string()
    .nullish()
    .transform((body) => body ?? ''),
});

/** A review's summary. Its comments on lines come by themselves. */
export function textOfReview(repo: string, pull: Issue, review: z.infer<typeof Review>): NewText | undefined {
  const text = textOfComment(repo, pull, review);
  return text && { ...text, kind: 'review', onPullRequest: true };
}
