import { z } from 'zod';
import {
  closingLine,
  FindOpenPullRequest,
  OpenPullRequest,
  ReadPullRequest,
  Refusal,
  type PullRequest,
} from '#contracts';
import { handler } from '#eventing';
import { clip } from '#platform';
import { ifMissing } from '../api/failures.js';
import { GitHubApi, partsOf } from '../api/github-api.js';
import { safeForGitHub } from '../api/safe-text.js';

const TITLE_LENGTH = 256;
const BODY_LENGTH = 65_536;
const ATTEMPTS = 2;

const Pull = z
  .object({
    number: z.number(),
    html_url: z.url(),
    state: z.enum(['open', 'closed']),
    merged_at: z.string().nullable(),
    merge_commit_sha: z.string().nullish(),
    head: z.object({ ref: z.string(), sha: z.string() }),
    base: z.object({ ref: z.string() }),
    title: z.string(),
    body: z.string().nullable(),
  })
  .transform((pull): PullRequest => ({
    number: pull.number,
    url: pull.html_url,
    state: pull.merged_at ? 'merged' : pull.state,
    head: pull.head.ref,
    sha: pull.head.sha,
    base: pull.base.ref,
    // Until then it names a trial merge.
    ...(pull.merged_at && pull.merge_commit_sha && { mergeSha: pull.merge_commit_sha }),
    title: pull.title,
    body: pull.body ?? '',
  }));

async function findOpen(github: GitHubApi, repo: string, head: string): Promise<PullRequest | undefined> {
  const query = { state: 'open', head: `${partsOf(repo).owner}:${head}` };
  return (await github.call(repo, 'GET /pulls', z.array(Pull), query)).find((pull) => pull.head === head);
}

async function openOnce(
  github: GitHubApi,
  { repo, head, base, askedIn, ...text }: OpenPullRequest['data'],
): Promise<PullRequest> {
  const title = clip(safeForGitHub(text.title), TITLE_LENGTH);
  const closing = askedIn && text.body.startsWith(closingLine(askedIn)) ? closingLine(askedIn) : '';
  const body = clip(closing + safeForGitHub(text.body.slice(closing.length)), BODY_LENGTH);
  let pull = await findOpen(github, repo, head);
  for (let attempt = 1; !pull; attempt++) {
    try {
      pull = await github.call(repo, 'POST /pulls', Pull, { head, base, title, body, draft: true });
    } catch (error) {
      // The answer may have been lost, or another request may have come first.
      pull = await findOpen(github, repo, head);
      if (!pull && (error instanceof Refusal || attempt === ATTEMPTS)) throw error;
    }
  }
  return pull;
}

export const pullRequestHandlers = [
  handler(ReadPullRequest, async ({ data: { repo, number } }, { get }) => {
    const pull = await get(GitHubApi).call(repo, 'GET /pulls/{number}', Pull, { number }).catch(ifMissing);
    if (!pull) throw new Refusal('unknown-pull-request', `${repo} has no pull request ${number}.`);
    return pull;
  }),
  handler(FindOpenPullRequest, ({ data: { repo, head } }, { get }) => findOpen(get(GitHubApi), repo, head)),
  handler(OpenPullRequest, ({ data }, { get }) => openOnce(get(GitHubApi), data)),
];
