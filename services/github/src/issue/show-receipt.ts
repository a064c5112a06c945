import { z } from 'zod';
import type { ReceivedComment } from '#contracts';
import { logger } from '#platform';
import type { GitHubApi } from '../api/github-api.js';

const log = logger('github');

/** Reacting twice is harmless, and the work does not depend on it. */
export async function showReceipt(
  github: GitHubApi,
  { repo, commentId, kind }: Pick<ReceivedComment, 'repo' | 'commentId' | 'kind'>,
): Promise<void> {
  // GitHub's REST API has no reactions for a review's summary.
  if (kind === 'review') return;
  const subject = kind === 'body' ? 'issues' : kind ? 'pulls/comments' : 'issues/comments';
  await github
    .call(repo, `POST /${subject}/{commentId}/reactions`, z.unknown(), { commentId, content: 'eyes' })
    .catch((error: unknown) => log.warn({ repo, commentId, err: error }, 'A comment got no reaction'));
}
