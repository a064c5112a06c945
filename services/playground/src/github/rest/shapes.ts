import { accountNamed } from '../accounts.js';
import { APP } from '../credentials.js';
import { found } from '../errors.js';
import { fullName, type Comment, type Issue, type Permissions, type Pull, type Repo } from '../store.js';
import { issueLinks, nodeId, pullLinks, repoLinks, userLinks } from './links.js';

export type Json = Record<string, unknown>;

/** For what the playground keeps no dates of. */
const LONG_AGO = '2020-01-01T00:00:00Z';
const UNDATED = { created_at: LONG_AGO, updated_at: LONG_AGO };
const EVENTS = [
  'issues',
  'issue_comment',
  'pull_request',
  'pull_request_review',
  'pull_request_review_comment',
  'check_run',
  'check_suite',
  'status',
  'push',
];

export const REACTIONS = ['+1', '-1', 'laugh', 'confused', 'heart', 'hooray', 'rocket', 'eyes'] as const;

export const associationOf = (login: string): string => (accountNamed(login)?.type === 'Bot' ? 'NONE' : 'COLLABORATOR');

export function reactionCounts(url: string, reactions: Comment['reactions']): Json {
  const counts = REACTIONS.map((kind): [string, number] => [
    kind,
    reactions.filter(({ content }) => content === kind).length,
  ]);
  return { url: `${url}/reactions`, total_count: reactions.length, ...Object.fromEntries(counts) };
}

/** Stored things as GitHub's API shows them. Addresses are made here, so a change of port breaks none. */
export class Shapes {
  private readonly site: string;
  private readonly api: string;

  constructor(private readonly origin: string) {
    this.site = `${origin}/github`;
    this.api = `${origin}/github/api/v3`;
  }

  user(login: string): Json {
    const { id, type } = found(accountNamed(login));
    return this.account(id, login, type);
  }

  profile(login: string): Json {
    return {
      ...this.user(login),
      ...UNDATED,
      ...{ name: found(accountNamed(login)).name, bio: null, blog: '', company: null, email: null, location: null },
      ...{ hireable: null, followers: 0, following: 0, public_gists: 0, public_repos: 0 },
    };
  }

  owner(repo: Repo): Json {
    return this.account(repo.installationId, repo.owner, 'Organization');
  }

  app({ id, slug, name }: typeof APP, permissions: Permissions, events = EVENTS): Json {
    const page = `${this.site}/apps/${slug}`;
    return {
      ...{ id, slug, name, permissions, events, ...UNDATED },
      ...{ node_id: nodeId('Integration', id), description: null, external_url: page, html_url: page },
      owner: this.user('ada'),
    };
  }

  installation(repo: Repo, permissions: Permissions, app = APP): Json {
    const id = repo.installationId;
    return {
      ...{ id, app_id: app.id, app_slug: app.slug, permissions, events: EVENTS, ...UNDATED },
      ...{ account: this.owner(repo), target_id: id, target_type: 'Organization', repository_selection: 'all' },
      ...{ single_file_name: null, suspended_at: null, suspended_by: null },
      access_tokens_url: `${this.api}/app/installations/${id}/access_tokens`,
      repositories_url: `${this.api}/installation/repositories`,
      html_url: `${this.site}/organizations/${repo.owner}/settings/installations/${id}`,
    };
  }

  repo(repo: Repo): Json {
    const [url, page, { host }] = [this.apiUrl(repo), this.htmlUrl(repo), new URL(this.origin)];
    const open = repo.issues.filter(({ state }) => state === 'open').length;
    return {
      id: repo.id,
      node_id: nodeId('Repository', repo.id),
      name: repo.name,
      full_name: fullName(repo),
      owner: this.owner(repo),
      default_branch: repo.defaultBranch,
      ...{ topics: [], visibility: repo.isPublic ? 'public' : 'private' },
      ...{ private: !repo.isPublic, archived: false, disabled: false, fork: false, pushed_at: LONG_AGO, ...UNDATED },
      ...{ description: null, homepage: null, language: null, license: null, mirror_url: null },
      ...{ has_issues: true, has_downloads: false, has_projects: false, has_wiki: false, has_pages: false },
      ...{ has_discussions: false, open_issues: open, open_issues_count: open, size: 0, forks: 0, forks_count: 0 },
      ...{ watchers: 0, watchers_count: 0, stargazers_count: 0, network_count: 0, subscribers_count: 0 },
      ...{ url, html_url: page, clone_url: `${page}.git`, svn_url: page, ...repoLinks(url) },
      git_url: `git://${host}/${fullName(repo)}.git`,
      ssh_url: `git@${host}:${fullName(repo)}.git`,
    };
  }

  issue(repo: Repo, issue: Issue): Json {
    const [url, page] = [`${this.apiUrl(repo)}/issues/${issue.number}`, this.pageUrl(repo, issue)];
    const pullRequest = {
      url: `${this.apiUrl(repo)}/pulls/${issue.number}`,
      html_url: page,
      merged_at: issue.pull?.merged?.at ?? null,
    };
    return {
      ...this.discussion(issue),
      ...{ url, html_url: page, repository_url: this.apiUrl(repo), ...issueLinks(url) },
      labels: (issue.labels ?? []).map((name, index) => ({
        ...{
          id: index + 1,
          node_id: nodeId('Label', index + 1),
          name,
          color: 'ededed',
          default: false,
          description: null,
        },
        url: `${this.apiUrl(repo)}/labels/${encodeURIComponent(name)}`,
      })),
      comments: issue.comments.length,
      reactions: reactionCounts(url, issue.reactions ?? []),
      draft: issue.pull?.draft,
      pull_request: issue.pull && { ...pullRequest, diff_url: `${page}.diff`, patch_url: `${page}.patch` },
    };
  }

  pull(repo: Repo, issue: Pull): Json {
    const { head, fork, base, sha, baseSha, syncedBaseSha = baseSha, draft, merged } = issue.pull;
    const end = (ref: string, sha: string): Json => ({
      ref,
      sha,
      label: `${repo.owner}:${ref}`,
      user: this.owner(repo),
      repo: this.repo(repo),
    });
    return {
      ...this.discussion(issue),
      ...pullLinks(this.apiUrl(repo), this.pageUrl(repo, issue), issue.number, sha),
      ...{ draft, merged_at: merged?.at ?? null, merge_commit_sha: merged?.sha ?? null, auto_merge: null },
      ...{ requested_reviewers: [], requested_teams: [] },
      head: {
        ...end(head, sha),
        ...(fork && { label: `${fork}:${head}`, user: this.user(fork), repo: this.fork(repo, fork) }),
      },
      base: end(base, syncedBaseSha),
    };
  }

  /** As a `pull_request` webhook has it, which is before GitHub has tried the merge. */
  pullAlone(repo: Repo, issue: Pull): Json {
    const { merged } = issue.pull;
    return {
      ...this.pull(repo, issue),
      ...{ merged: Boolean(merged), merged_by: merged ? this.user(merged.by) : null, maintainer_can_modify: false },
      ...{ commits: 0, changed_files: 0, additions: 0, deletions: 0, ...issue.pull.size },
      ...{ mergeable: null, rebaseable: null, mergeable_state: 'unknown' },
      ...{ comments: issue.comments.length, review_comments: issue.reviewComments?.length ?? 0 },
    };
  }

  comment(repo: Repo, issue: Issue, comment: Comment): Json {
    const url = `${this.apiUrl(repo)}/issues/comments/${comment.id}`;
    return {
      id: comment.id,
      node_id: nodeId('IssueComment', comment.id),
      body: comment.body,
      user: this.user(comment.user),
      author_association: associationOf(comment.user),
      performed_via_github_app: null,
      reactions: reactionCounts(url, comment.reactions),
      created_at: comment.createdAt,
      updated_at: comment.updatedAt,
      url,
      issue_url: `${this.apiUrl(repo)}/issues/${issue.number}`,
      html_url: `${this.pageUrl(repo, issue)}#issuecomment-${comment.id}`,
    };
  }

  reaction({ id, user, content, createdAt }: Comment['reactions'][number]): Json {
    return { id, node_id: nodeId('Reaction', id), content, user: this.user(user), created_at: createdAt };
  }

  apiUrl(repo: Repo): string {
    return `${this.api}/repos/${fullName(repo)}`;
  }

  htmlUrl(repo: Repo): string {
    return `${this.site}/${fullName(repo)}`;
  }

  private fork(repo: Repo, login: string): Json {
    const id = repo.id * 10_000 + found(accountNamed(login)).id;
    return { ...this.repo({ ...repo, id, owner: login, issues: [] }), owner: this.user(login), fork: true };
  }

  private account(id: number, login: string, type: string): Json {
    const name = encodeURIComponent(login);
    const url = `${this.api}/users/${name}`;
    return {
      ...{ id, login, type, node_id: nodeId(type, id), site_admin: false, gravatar_id: '' },
      ...{ url, html_url: `${this.site}/${name}`, avatar_url: `${this.origin}/assets/icon.svg`, ...userLinks(url) },
    };
  }

  /** What an issue and a pull request have in common. */
  private discussion(issue: Issue): Json {
    const { id, number, title, body, state, user, createdAt, comments } = issue;
    const { updatedAt = comments.at(-1)?.updatedAt ?? createdAt, closedAt = updatedAt } = issue;
    return {
      ...{ id, number, title, body: body || null, state, node_id: nodeId('Issue', id) },
      ...{ user: this.user(user), author_association: associationOf(user) },
      ...{ created_at: createdAt, updated_at: updatedAt, closed_at: state === 'closed' ? closedAt : null },
      ...{ labels: [], assignee: null, assignees: [], milestone: null, locked: false, active_lock_reason: null },
    };
  }

  pageUrl(repo: Repo, issue: Issue): string {
    return `${this.htmlUrl(repo)}/${issue.pull ? 'pull' : 'issues'}/${issue.number}`;
  }
}
