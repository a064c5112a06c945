import { z } from 'zod';
import type { IssueAddress } from '#contracts';
import { ifMissing } from '../api/failures.js';
import type { GitHubApi } from '../api/github-api.js';

const PAGE_SIZE = 100;

const Comment = z.object({ id: z.number(), body: z.string(), user: z.object({ login: z.string() }).nullable() });
type Comment = z.infer<typeof Comment>;

interface Wanted extends IssueAddress {
  key: string;
  text: string;
  /** Its id, if it was ever recorded as posted. */
  commentId?: number;
}

/** Makes the app's one comment with this key say the text, and gives its id. It looks first, so it is safe to repeat. */
export async function keepComment(github: GitHubApi, wanted: Wanted): Promise<number> {
  const { repo, issue, key, text, commentId } = wanted;
  const marker = `<!-- adjutant:${key} -->`;
  const body = `${text}\n\n${marker}`;
  const recorded = commentId
    ? await github.call(repo, 'GET /issues/comments/{commentId}', Comment, { commentId }).catch(ifMissing)
    : undefined;
  const existing = recorded ?? (await findMarked(github, wanted, marker));
  if (!existing) return (await github.call(repo, 'POST /issues/{issue}/comments', Comment, { issue, body })).id;
  if (existing.body !== body)
    await github.call(repo, 'PATCH /issues/comments/{id}', Comment, { id: existing.id, body });
  return existing.id;
}

async function findMarked(
  github: GitHubApi,
  { repo, issue }: IssueAddress,
  marker: string,
): Promise<Comment | undefined> {
  // Anyone can copy a marker, so it counts only at the very end of the app's own comment.
  const login = `${await github.slug()}[bot]`;
  for (let page = 1; ; page++) {
    const query = { issue, page, per_page: PAGE_SIZE };
    const comments = await github.call(repo, 'GET /issues/{issue}/comments', z.array(Comment), query);
    const marked = comments.find(({ user, body }) => user?.login === login && body.endsWith(marker));
    if (marked || comments.length < PAGE_SIZE) return marked;
  }
}
