import { z } from 'zod';
import { issueNumbered, requireWriter } from '../control/input.js';
import { pushFile } from '../git/pushes.js';
import { commentText } from '../rest/input.js';
import type { Issue } from '../store.js';
import { issueSearch } from './search.js';
import { IN_REPO, PAGED, pageOf, repoOf, tool, visibleRepos } from './tools.js';

const ON_ISSUE = { ...IN_REPO, issue_number: z.int().positive() };

export const repoTools = [
  tool({
    name: 'get_me',
    toolset: 'context',
    readOnly: true,
    description: 'Say whose token this is.',
    input: {},
    run: (_input, { account: { login, id, name } }) => ({ login, id, details: { name } }),
  }),

  tool({
    name: 'search_issues',
    toolset: 'issues',
    readOnly: true,
    description: "Search issues, in GitHub's search syntax.",
    input: {
      query: z.string().min(1),
      owner: IN_REPO.owner.optional(),
      repo: IN_REPO.repo.optional(),
      sort: z.enum(['created', 'updated']).default('created'),
      order: z.enum(['asc', 'desc']).default('desc'),
      ...PAGED,
    },
    run({ query, owner, repo, sort, order, ...paging }, caller) {
      const matches = issueSearch(owner && repo && !/\brepo:/.test(query) ? `repo:${owner}/${repo} ${query}` : query);
      const timeOf = ({ createdAt, updatedAt = createdAt }: Issue): number =>
        Date.parse(sort === 'updated' ? updatedAt : createdAt);
      const hits = visibleRepos(caller)
        .flatMap((repo) => repo.issues.filter((issue) => matches(issue, repo)).map((issue) => ({ repo, issue })))
        .sort(({ issue: a }, { issue: b }) => (timeOf(a) - timeOf(b) || a.id - b.id) * (order === 'asc' ? 1 : -1));
      const items = pageOf(hits, paging).map(({ repo, issue }) => caller.site.shapes.issue(repo, issue));
      return { total_count: hits.length, incomplete_results: false, items };
    },
  }),

  tool({
    name: 'issue_read',
    toolset: 'issues',
    readOnly: true,
    description: 'Read an issue, or its comments.',
    input: { method: z.enum(['get', 'get_comments']), ...ON_ISSUE, ...PAGED },
    run(input, caller) {
      const [repo, { shapes }] = [repoOf(input, caller), caller.site];
      const issue = issueNumbered(repo, input.issue_number);
      if (input.method === 'get') return shapes.issue(repo, issue);
      return pageOf(issue.comments, input).map((comment) => shapes.comment(repo, issue, comment));
    },
  }),

  tool({
    name: 'add_issue_comment',
    toolset: 'issues',
    readOnly: false,
    description: 'Comment on an issue or a pull request.',
    input: { ...ON_ISSUE, body: commentText },
    run(input, caller) {
      const [repo, { site, account }] = [repoOf(input, caller), caller];
      const issue = issueNumbered(repo, input.issue_number);
      const { id } = site.comment(repo, issue, account.login, input.body);
      return { id: String(id), url: `${site.shapes.pageUrl(repo, issue)}#issuecomment-${id}` };
    },
  }),

  tool({
    name: 'create_or_update_file',
    toolset: 'repos',
    readOnly: false,
    description: 'Commit one file to a branch.',
    input: { ...IN_REPO, branch: z.string(), path: z.string(), content: z.string(), message: z.string() },
    async run(input, caller) {
      const [repo, { site, account }] = [repoOf(input, caller), caller];
      requireWriter(account.login, repo);
      return { commit: { sha: await pushFile(site, repo, account.login, input) } };
    },
  }),
];
