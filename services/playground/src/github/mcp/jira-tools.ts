import { z } from 'zod';
import { ApiError } from '../errors.js';
import type { Issue, Repo } from '../store.js';
import { tool, visibleRepos } from './tools.js';

type Match = (issue: Issue, repo: Repo) => boolean;

const CLAUSE = /^(\w+)\s*[=~]\s*(?:"([^"]*)"|'([^']*)'|([\w-]+))$/;

const projectOf = ({ name }: Repo): string => name.toUpperCase().replace(/\W/g, '_');
const statusOf = ({ state }: Issue): string => (state === 'open' ? 'To Do' : 'Done');
const updatedOf = ({ createdAt, updatedAt = createdAt }: Issue): string => updatedAt;

const FIELDS = new Map<string, (value: string) => Match>([
  ['project', (value) => (_issue, repo) => projectOf(repo).toLowerCase() === value],
  ['status', (value) => (issue) => statusOf(issue).toLowerCase() === value],
  ['labels', (value) => (issue) => (issue.labels ?? []).some((label) => label.toLowerCase() === value)],
  ['text', (value) => (issue) => `${issue.title}\n${issue.body}`.toLowerCase().includes(value)],
]);

function matchOf(clause: string): Match {
  const [, field = '', double, single, bare] = CLAUSE.exec(clause.trim()) ?? [];
  const match = FIELDS.get(field);
  if (match) return match(double ?? single ?? bare ?? '');
  throw new ApiError(400, `The playground's JQL knows only ${[...FIELDS.keys()].join(', ')}, joined by AND.`);
}

/** The repos' issues as Jira would give them, since the playground has no Jira: acme/shop#1 is SHOP-1. */
export const jiraTools = [
  tool({
    name: 'searchJiraIssuesUsingJql',
    toolset: 'jira',
    readOnly: true,
    description: 'Search issues with JQL. The most recently updated come first.',
    input: {
      cloudId: z.string(),
      jql: z.string().min(1),
      maxResults: z.int().min(1).max(100).default(50),
      nextPageToken: z.string().regex(/^\d+$/).default('0'),
    },
    run({ jql, maxResults, nextPageToken }, caller) {
      const filter = jql.toLowerCase().replace(/\border by [\w ,]+$/, '');
      const matches = filter.split(' and ').map(matchOf);
      const hits = visibleRepos(caller)
        .flatMap((repo) => repo.issues.map((issue) => ({ repo, issue })))
        .filter(({ repo, issue }) => !issue.pull && matches.every((match) => match(issue, repo)))
        .sort(({ issue: a }, { issue: b }) => updatedOf(b).localeCompare(updatedOf(a)) || b.id - a.id);
      const end = Number(nextPageToken) + maxResults;
      const issues = hits.slice(Number(nextPageToken), end).map(({ repo, issue }) => ({
        key: `${projectOf(repo)}-${issue.number}`,
        fields: {
          summary: issue.title,
          description: issue.body,
          updated: updatedOf(issue),
          status: { name: statusOf(issue) },
        },
      }));
      return end < hits.length ? { issues, isLast: false, nextPageToken: String(end) } : { issues, isLast: true };
    },
  }),
];
