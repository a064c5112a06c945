import { z } from 'zod';
import { forkLimits, type ReceivedComment, type StartingPoint } from '#contracts';
import type { Context } from '#eventing';
import { GitHubApi } from '../api/github-api.js';

const Pull = z.object({
  state: z.enum(['open', 'closed']),
  // A deleted fork has no repo.
  head: z.object({ ref: z.string(), repo: z.object({ id: z.number() }).nullable() }),
  base: z.object({ ref: z.string(), repo: z.object({ id: z.number() }) }),
});

interface Terms {
  title: string;
  acceptance: string;
  request: string;
}

/** A handoff's terms, with where its work starts if it was asked for on a pull request. */
export async function withStartingPoint(
  { repo, issue: number, onPullRequest }: ReceivedComment,
  terms: Terms,
  { get }: Context,
): Promise<Terms & { startsFrom?: StartingPoint }> {
  if (!onPullRequest) return terms;
  const { state, head, base } = await get(GitHubApi).call(repo, 'GET /pulls/{number}', Pull, { number });
  const adding = (note: string): Terms => ({ ...terms, request: `${terms.request}\n\n${note}` });
  if (state === 'closed') return adding(`Pull request #${number} is closed, so work starts from the default branch.`);
  if (head.repo?.id !== base.repo.id) {
    const startsFrom = { number, base: base.ref };
    const note = `Answer from its head yourself. If it needs more than reading, say this: ${forkLimits(startsFrom)}`;
    return { ...adding(note), startsFrom };
  }
  return {
    ...adding(`Work starts from the head of pull request #${number}, and a change goes into its branch as a draft.`),
    startsFrom: { number, base: base.ref, branch: head.ref },
  };
}
