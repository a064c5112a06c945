import { z } from 'zod';
import type { GitHubPlace } from '#contracts';
import { ifMissing } from '../api/failures.js';
import type { GitHubApi } from '../api/github-api.js';

const Comment = z.object({ id: z.number(), body: z.string(), user: z.object({ login: z.string() }).nullable() });
type Comment = z.infer<typeof Comment>;

interface Wanted extends GitHubPlace {
  key: string;
  text: string;
  /** Its id, if it was ever recorded as posted. */
  commentId?: number;
}

/** Makes the app's one comment with this key say the text, and gives its id. It looks first, so it is safe to repeat. */
export async function keepComment(github: GitHubApi, wanted: Wanted): Promise<number> {
  const { repo, issue, threadId, key, text, commentId } = wanted;
  const kind = threadId ? 'pulls' : 'issues';
  const marker = `<!-- adjutant:${key} -->`;
  const body = `${text}\n\n${marker}`;
  const recorded = commentId
    ? await github.call(repo, `GET /${kind}/comments/{commentId}`, Comment, { commentId }).catch(ifMissing)
    : undefined;
  const existing = recorded ?? (await findMarked(github, wanted, marker));
  if (existing) {
    const { id } = existing;
    if (existing.body !== body) await github.call(repo, `PATCH /${kind}/comments/{id}`, Comment, { id, body });
    return id;
  }
  const posted = threadId
    ? github.call(repo, 'POST /pulls/{issue}/comments/{threadId}/replies', Comment, { issue, threadId, body })
    : github.call(repo, 'POST /issues/{issue}/comments', Comment, { issue, body });
  return (await posted).id;
}

async function findMarked(github: GitHubApi, place: GitHubPlace, marker: string): Promise<Comment | undefined> {
  const { repo, issue, threadId } = place;
  // Anyone can copy a marker, so it counts only at the very end of the app's own comment.
  const login = `${await github.slug()}[bot]`;
  const comments = await github.list(repo, `GET /${threadId ? 'pulls' : 'issues'}/{issue}/comments`, Comment, {
    issue,
  });
  return comments.find(({ user, body }) => user?.login === login && body.endsWith(marker));
}
