import { z } from 'zod';
import { ReadPullState, Sha } from '#contracts';
import { handler } from '#eventing';
import { GitHubApi } from '../api/github-api.js';

const Pull = z.object({
  state: z.enum(['open', 'closed']),
  merged_at: z.string().nullable(),
  merged_by: z.object({ login: z.string() }).nullish(),
  mergeable: z.boolean().nullish(),
  head: z.object({ sha: Sha }),
  base: z.object({ ref: z.string() }),
});

export const readPullState = handler(ReadPullState, async ({ data: { repo, number } }, { get }) => {
  const read = (): Promise<z.infer<typeof Pull>> => get(GitHubApi).call(repo, 'GET /pulls/{number}', Pull, { number });
  const first = await read();
  // Reading is what makes GitHub work out whether it merges, and it is often quick.
  const pull = first.state === 'open' && first.mergeable === null ? await read() : first;
  return {
    number,
    state: pull.merged_at ? ('merged' as const) : pull.state,
    sha: pull.head.sha,
    base: pull.base.ref,
    mergeable: pull.mergeable ?? undefined,
    mergedBy: pull.merged_by?.login,
  };
});
