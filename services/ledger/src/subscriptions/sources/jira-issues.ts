import { z } from 'zod';
import { answerIn, found, Instant, type Call, type Found, type Reading } from './reading.js';

const TOOL = 'searchJiraIssuesUsingJql';
const PAGE_SIZE = 50;
const MAX_PAGES = 3;
/** Quoted text is matched first, so that its words are left alone. */
const ORDERING = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\border\s+by\b.*/gis;

const Issue = z.object({
  key: z.string().regex(/^\w{1,50}-\d{1,12}$/),
  fields: z.object({
    summary: z.string(),
    updated: Instant,
    /** Markdown, or a document in Atlassian's own format. */
    description: z.unknown().optional(),
    status: z.object({ name: z.string() }).nullish(),
  }),
});

/** Atlassian's server has answered both as Jira's REST API does, and with nodes. */
const Listed = z.object({
  issues: z.array(Issue),
  nextPageToken: z.string().nullish(),
  isLast: z.boolean().optional(),
});
const Nodes = z.object({
  nodes: z.array(Issue),
  remainingCount: z.number().nullish(),
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }).optional(),
});
const Page = z.union([
  Listed.transform(({ issues, nextPageToken, isLast }) => ({
    issues,
    next: isLast ? undefined : nextPageToken,
    hasMore: isLast === undefined ? Boolean(nextPageToken) || issues.length >= PAGE_SIZE : !isLast,
  })),
  z.object({ issues: Nodes }).transform(({ issues: { nodes, pageInfo, remainingCount } }) => ({
    issues: nodes,
    next: pageInfo?.hasNextPage ? pageInfo.endCursor : undefined,
    hasMore: Boolean(pageInfo?.hasNextPage) || Boolean(remainingCount),
  })),
]);
const Answer = z.union([Page, z.object({ data: Page }).transform(({ data }) => data)]);

function sightingOf({ key, fields }: z.infer<typeof Issue>, site: string): Found {
  const { summary, updated, description, status } = fields;
  const words = typeof description === 'string' ? description : description ? JSON.stringify(description) : '';
  return found({
    subject: key,
    version: [updated, summary, words],
    wording: [summary, words],
    at: updated,
    title: `Issue ${key}`,
    headline: summary,
    detail: [status && `Status: ${status.name}`, words].filter(Boolean).join('\n\n'),
    url: `https://${site}/browse/${key}`,
  });
}

export async function readJiraIssues(query: string, site: string, call: Call): Promise<Reading> {
  const jql = `${query.replace(ORDERING, '$1').trim()} ORDER BY updated DESC`.trim();
  const fields = ['summary', 'updated', 'description', 'status'];
  const asked = { cloudId: `https://${site}`, jql, fields, maxResults: PAGE_SIZE };
  const sightings: Found[] = [];
  let nextPageToken: string | undefined;
  for (let page = 1; ; page++) {
    const input = { ...asked, ...(nextPageToken && { nextPageToken }) };
    const { issues, next, hasMore } = answerIn(Answer, TOOL, await call(TOOL, input));
    sightings.push(...issues.map((issue) => sightingOf(issue, site)));
    if (!next || page === MAX_PAGES) return { sightings, partial: hasMore };
    nextPageToken = next;
  }
}
