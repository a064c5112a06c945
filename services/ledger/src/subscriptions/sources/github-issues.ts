import { z } from 'zod';
import { answerIn, found, Instant, MAX_PAGES, PAGE_SIZE, unreadable, WebAddress } from './reading.js';
import type { Call, Found, Reading } from './reading.js';

const TOOL = 'search_issues';
const HAS_SCOPE = /(?:^|[\s(])(?:repo|org|user):/i;
const REPO_IN_ADDRESS = /\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/\d+$/;

const Issue = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  state: z.string().optional(),
  html_url: WebAddress,
  updated_at: Instant,
});
const Page = z.object({
  total_count: z.number(),
  incomplete_results: z.boolean().optional(),
  items: z.array(Issue).nullish(),
});

function sightingOf({ number, title, body, state, html_url, updated_at }: z.infer<typeof Issue>, own: string): Found {
  const repo = REPO_IN_ADDRESS.exec(html_url)?.[1] ?? own;
  return found({
    subject: html_url,
    // GitHub's times are whole seconds.
    version: [updated_at, title, body ?? ''],
    wording: [title, body ?? ''],
    at: updated_at,
    title: `Issue ${repo.toLowerCase() === own.toLowerCase() ? '' : repo}#${number}`,
    headline: title,
    detail: [state && `State: ${state}`, body].filter(Boolean).join('\n\n'),
    url: html_url,
  });
}

/** A query that names no repo or owner is about the project's repo. */
export async function readGitHubIssues(query: string, fullName: string, call: Call): Promise<Reading> {
  const [owner, repo] = fullName.split('/');
  const asked = { query, ...(!HAS_SCOPE.test(query) && { owner, repo }), sort: 'updated', order: 'desc' };
  const sightings: Found[] = [];
  for (let page = 1; page <= MAX_PAGES; page++) {
    const answer = answerIn(Page, TOOL, await call(TOOL, { ...asked, page, perPage: PAGE_SIZE }));
    // What it left out would look new next time.
    if (answer.incomplete_results) throw unreadable("GitHub's search ran out of time. A narrower query may help.");
    sightings.push(...(answer.items ?? []).map((issue) => sightingOf(issue, fullName)));
    const partial = sightings.length < answer.total_count;
    if (!partial || !answer.items?.length) return { sightings, partial };
  }
  return { sightings, partial: true };
}
