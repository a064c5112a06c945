import { z } from 'zod';
import type { ReceivedComment } from '#contracts';
import { clip } from '#platform';
import { ifMissing } from '../api/failures.js';
import type { GitHubApi } from '../api/github-api.js';

const REMARK_LENGTH = 3000;
const MOST_REMARKS = 20;

const Remark = z.object({
  id: z.number(),
  body: z.string(),
  user: z.object({ login: z.string() }).nullable(),
  in_reply_to_id: z.number().nullish(),
});

/** What others wrote above a mention, in its conversation or review thread, since the comment with the id `after`. */
export async function discussionAbove(github: GitHubApi, comment: ReceivedComment, after = 0): Promise<string> {
  const { repo, issue, commentId, kind, review } = comment;
  if (kind === 'body' || review?.threadId === commentId) return '';
  const route = review ? 'GET /pulls/{issue}/comments' : 'GET /issues/{issue}/comments';
  const own = `${await github.slug()}[bot]`;
  return ((await github.list(repo, route, Remark, { issue }).catch(ifMissing)) ?? [])
    .filter(({ id, user }) => id > after && (kind === 'review' || id < commentId) && user?.login !== own)
    .filter(({ id, in_reply_to_id }) => !review || (in_reply_to_id ?? id) === review.threadId)
    .slice(-MOST_REMARKS)
    .map(({ user, body }) => `${user?.login ?? 'ghost'} wrote:\n${clip(body, REMARK_LENGTH)}`)
    .join('\n\n');
}
