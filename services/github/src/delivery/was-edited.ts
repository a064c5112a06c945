import { z } from 'zod';
import type { GitHubApi } from '../api/github-api.js';

const QUERY = 'query($id: ID!) { node(id: $id) { ... on Comment { lastEditedAt } } }';

const Reply = z.object({
  data: z.object({ node: z.object({ lastEditedAt: z.string().nullable() }).nullable() }).nullish(),
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).default([]),
});

/**
 * Whether a comment or an issue's body was edited, or deleted. Ask after reading its words. REST cannot tell:
 * `updated_at` also moves for a label, a reply or the submission of a review.
 */
export async function wasEdited(github: GitHubApi, repo: string, nodeId: string): Promise<boolean> {
  const { data, errors } = await github.query(repo, QUERY, { id: nodeId }, Reply);
  if (data?.node) return data.node.lastEditedAt !== null;
  if (errors.every(({ type }) => type === 'NOT_FOUND')) return true;
  throw new Error(
    `GitHub did not say whether a comment was edited: ${errors.map(({ message }) => message).join('; ')}`,
  );
}
