import { z } from 'zod';
import { ifMissing } from '../api/failures.js';
import type { GitHubApi } from '../api/github-api.js';
import { PAGE_SIZE } from '../api/pages.js';
import { GitHubTime, readFrom, type Cursor } from './cursors.js';
import {
  Comment,
  Issue,
  mayHoldMention,
  NewIssue,
  Review,
  ReviewComment,
  textOfBody,
  textOfComment,
  textOfReview,
  textOfReviewComment,
  type NewText,
} from './payloads.js';

/** A text as a listing has it, which is without the issue that it stands on. */
export interface Listed extends Pick<NewText, 'repo' | 'issue' | 'kind' | 'commentId'> {
  nodeId: string;
  createdAt: number;
  updatedAt: number;
  /** Empty unless a person may have mentioned someone. */
  body: string;
  isPullRequest?: boolean;
  on(issue: Issue): NewText | undefined;
}

export const FEED_NAMES = ['issues', 'comments', 'reviewComments'] as const;
export type FeedName = (typeof FEED_NAMES)[number];

const dated = { node_id: z.string(), created_at: GitHubTime, updated_at: GitHubTime };
const NumberInUrl = z
  .string()
  .regex(/\/\d+$/)
  .transform((url) => Number(url.split('/').at(-1)));

type Item = Parameters<typeof mayHoldMention>[0] & { node_id: string; created_at: number; updated_at: number };

const listed = (
  repo: string,
  item: Item,
  place: Pick<Listed, 'issue' | 'kind' | 'commentId' | 'on' | 'isPullRequest'>,
): Listed => ({
  repo,
  nodeId: item.node_id,
  createdAt: item.created_at,
  updatedAt: item.updated_at,
  body: mayHoldMention(item) ? (item.body ?? '') : '',
  ...place,
});

const FEEDS: Record<FeedName, { route: `GET ${string}`; filter?: object; item(repo: string): z.ZodType<Listed> }> = {
  issues: {
    route: 'GET /issues',
    filter: { state: 'all' },
    item: (repo) =>
      NewIssue.extend(dated).transform((item) =>
        listed(repo, item, {
          kind: 'body',
          issue: item.number,
          commentId: item.number,
          isPullRequest: Boolean(item.pull_request),
          on: () => textOfBody(repo, item),
        }),
      ),
  },
  comments: {
    route: 'GET /issues/comments',
    item: (repo) =>
      Comment.extend({ ...dated, issue_url: NumberInUrl }).transform((item) =>
        listed(repo, item, {
          issue: item.issue_url,
          commentId: item.id,
          on: (issue) => textOfComment(repo, issue, item),
        }),
      ),
  },
  reviewComments: {
    route: 'GET /pulls/comments',
    item: (repo) =>
      ReviewComment.extend({ ...dated, pull_request_url: NumberInUrl }).transform((item) =>
        listed(repo, item, {
          kind: 'review-comment',
          issue: item.pull_request_url,
          commentId: item.id,
          on: (pull) => textOfReviewComment(repo, pull, item),
        }),
      ),
  },
};

/** All that changed since the cursor, perhaps with repeats. A repo may have its issues turned off. */
export async function readFeed(github: GitHubApi, repo: string, name: FeedName, cursor: Cursor): Promise<Listed[]> {
  const { route, filter, item } = FEEDS[name];
  // A second early, since GitHub does not promise that `since` includes its own second.
  const since = new Date(readFrom(cursor) - 1000).toISOString().replace(/\.\d+/, '');
  // In this order, what is added while pages are turned only causes repeats.
  const query = { ...filter, since, sort: 'created', direction: 'desc' };
  const read = async (): Promise<Listed[]> =>
    (await github.list(repo, route, item(repo), query).catch(ifMissing)) ?? [];
  const items = await read();
  // A deletion pulls an item onto a page already read. The second reading is free if there was none.
  return items.length < PAGE_SIZE ? items : [...items, ...(await read())];
}

const ListedReview = Review.extend({ node_id: z.string(), submitted_at: GitHubTime.nullish() });

/** No listing has a whole repo's reviews, but each one moves its pull request in the listing of issues. */
export async function readSummaries(github: GitHubApi, repo: string, issues: Listed[]): Promise<Listed[]> {
  const found: Listed[] = [];
  for (const issue of new Set(issues.filter(({ isPullRequest }) => isPullRequest).map((item) => item.issue))) {
    const reviews = await github.list(repo, 'GET /pulls/{issue}/reviews', ListedReview, { issue }).catch(ifMissing);
    for (const { submitted_at: at, ...review } of reviews ?? []) {
      if (!at) continue;
      const on = (pull: Issue): NewText | undefined => textOfReview(repo, pull, review);
      found.push(
        listed(
          repo,
          { ...review, created_at: at, updated_at: at },
          { kind: 'review', issue, commentId: review.id, on },
        ),
      );
    }
  }
  return found;
}

/**
 * A listing also has old texts that were edited, or moved here from another repo. A review comment is dated from when
 * it was drafted, which may be long before anyone could see it.
 */
export const isNew = ({ kind, createdAt }: Pick<Listed, 'kind' | 'createdAt'>, cursor: Cursor): boolean =>
  createdAt >= (kind === 'review-comment' ? cursor.start : readFrom(cursor));
