import { z } from 'zod';
import { fenceUntrusted, Sha, shortSha, type ReviewPoint } from '#contracts';
import { clip } from '#platform';
import { commandIn } from '../issue/commands.js';
import { lineAddressedTo } from '../issue/mention.js';

// A note must fit an engineer's first message, even at three bytes a character.
const NOTE_LENGTH = 40_000;
const MAX_SHOWN = 100;
const CODE_LINES = 6;
const LINE_LENGTH = 200;
const THREAD_LENGTH = 3000;

/** A deleted account is null. */
const Author = z.object({ id: z.number(), login: z.string(), type: z.string() }).nullable();
const Body = z
  .string()
  .nullish()
  .transform((body) => body?.trim() ?? '');

export const Review = z.object({
  id: z.number(),
  node_id: z.string(),
  user: Author,
  state: z.string(),
  body: Body,
  commit_id: Sha.nullish(),
});
export type Review = z.infer<typeof Review>;

export const ReviewComment = z.object({
  id: z.number(),
  node_id: z.string(),
  pull_request_review_id: z.number().nullable(),
  in_reply_to_id: z.number().nullish(),
  user: Author,
  body: Body,
  path: z.string(),
  line: z.number().nullish(),
  diff_hunk: z.string().default(''),
});
export type ReviewComment = z.infer<typeof ReviewComment>;

export interface Point extends ReviewPoint {
  commentId?: number;
  nodeId: string;
  text: string;
}

export const isSubmitted = ({ state }: Review): boolean =>
  ['COMMENTED', 'CHANGES_REQUESTED', 'APPROVED'].includes(state);

export const commentsOf = ({ id }: Review, all: ReviewComment[]): ReviewComment[] =>
  all.filter(({ pull_request_review_id }) => pull_request_review_id === id);

const threadOf = ({ id, in_reply_to_id }: ReviewComment): number => in_reply_to_id ?? id;

/** The comment comes before its surroundings, which a long review cuts first. */
function textOf(comment: ReviewComment, all: ReviewComment[]): string {
  const { id, path, line, body, diff_hunk } = comment;
  const earlier = all
    .filter((other) => other.id < id && threadOf(other) === threadOf(comment))
    .map(({ user, body }) => `${user?.login ?? 'ghost'}: ${body}`);
  const code = diff_hunk
    .split('\n')
    .slice(-CODE_LINES)
    .map((text) => clip(text, LINE_LENGTH));
  return [
    `${path}${line ? `:${line}` : ''}\n${body}`,
    earlier.length > 0 && `Earlier in its thread:\n${clip(earlier.join('\n'), THREAD_LENGTH)}`,
    diff_hunk && `The code it is on:\n${code.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/**
 * What a review asks of the app. GitHub makes a review of every reply in a thread, and replies alone are talk between
 * people unless one mentions the app. So is the text of an approval.
 */
export function pointsOf(review: Review, all: ReviewComment[], slug: string): Point[] {
  const isAddressed = (body: string): boolean => lineAddressedTo(slug, body) !== undefined;
  const isWork = (body: string): boolean => body !== '' && !commandIn(lineAddressedTo(slug, body) ?? '');
  const comments = commentsOf(review, all).filter(({ body }) => isWork(body));
  const textCounts = isWork(review.body) && (review.state !== 'APPROVED' || isAddressed(review.body));
  const isReview = textCounts || comments.some(({ in_reply_to_id }) => !in_reply_to_id);
  return [
    ...(textCounts ? [{ key: `review-${review.id}`, nodeId: review.node_id, text: review.body }] : []),
    ...comments
      .filter(({ body }) => isReview || isAddressed(body))
      .map((comment) => ({
        key: `comment-${comment.id}`,
        commentId: comment.id,
        threadId: threadOf(comment),
        nodeId: comment.node_id,
        text: textOf(comment, all),
      })),
  ];
}

/** The most that each text may keep, when the short ones leave their share to the long. */
function fairShare(texts: string[]): number {
  let room = NOTE_LENGTH;
  for (const [index, length] of texts
    .map((text) => text.length)
    .toSorted((one, other) => one - other)
    .entries()) {
    const share = Math.floor(room / (texts.length - index));
    if (length > share) return share;
    room -= length;
  }
  return NOTE_LENGTH;
}

export function noteOf({ user, commit_id }: Review, points: Point[]): string {
  const shown = points.slice(0, MAX_SHOWN);
  const share = fairShare(shown.map(({ text }) => text));
  return [
    `${user?.login} reviewed the pull request${commit_id ? ` at ${shortSha(commit_id)}` : ''}. Weigh each comment as ` +
      'a request about this change, and make those that are right, in one push to the same branch. Once that push has ' +
      'landed, call answer_review for every comment, with the commit that settles it or the reason why you changed ' +
      'nothing. If the push is declined, say so in your answers.',
    ...shown.map(({ key, text }) => `${key}:\n${fenceUntrusted('a review on GitHub', clip(text, share))}`),
    ...(points.length > shown.length
      ? [`${points.length - shown.length} more did not fit. Say so in your report.`]
      : []),
  ].join('\n\n');
}
