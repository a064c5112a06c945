import { accountNamed } from '../accounts.js';
import { found } from '../errors.js';
import { fullName, type Comment, type Issue, type Pull, type Repo } from '../store.js';

type Json = Record<string, unknown>;

/** Stored things as GitHub's API shows them. Addresses are made here, so a change of port breaks none. */
export class Shapes {
  constructor(private readonly origin: string) {}

  user(login: string): Json {
    const { id, type } = found(accountNamed(login));
    return { id, login, type, site_admin: false };
  }

  owner(repo: Repo): Json {
    return { id: repo.installationId, login: repo.owner, type: 'Organization' };
  }

  repo(repo: Repo): Json {
    return {
      id: repo.id,
      name: repo.name,
      full_name: fullName(repo),
      owner: this.owner(repo),
      private: true,
      archived: false,
      default_branch: repo.defaultBranch,
      url: this.apiUrl(repo),
      html_url: this.htmlUrl(repo),
      clone_url: `${this.htmlUrl(repo)}.git`,
    };
  }

  issue(repo: Repo, issue: Issue): Json {
    const pullRequest = { url: `${this.apiUrl(repo)}/pulls/${issue.number}`, html_url: this.pageUrl(repo, issue) };
    return {
      id: issue.id,
      number: issue.number,
      title: issue.title,
      body: issue.body || null,
      state: issue.state,
      user: this.user(issue.user),
      comments: issue.comments.length,
      created_at: issue.createdAt,
      url: `${this.apiUrl(repo)}/issues/${issue.number}`,
      html_url: this.pageUrl(repo, issue),
      pull_request: issue.pull && pullRequest,
    };
  }

  pull(repo: Repo, issue: Pull): Json {
    const { head, base, sha, baseSha, draft } = issue.pull;
    const end = (ref: string, sha: string): Json => ({
      ref,
      sha,
      label: `${repo.owner}:${ref}`,
      repo: this.repo(repo),
    });
    return {
      ...this.issue(repo, issue),
      pull_request: undefined,
      url: `${this.apiUrl(repo)}/pulls/${issue.number}`,
      draft,
      merged: false,
      merged_at: null,
      head: end(head, sha),
      base: end(base, baseSha),
    };
  }

  comment(repo: Repo, issue: Issue, comment: Comment): Json {
    return {
      id: comment.id,
      body: comment.body,
      user: this.user(comment.user),
      created_at: comment.createdAt,
      updated_at: comment.updatedAt,
      url: `${this.apiUrl(repo)}/issues/comments/${comment.id}`,
      html_url: `${this.pageUrl(repo, issue)}#issuecomment-${comment.id}`,
    };
  }

  reaction({ id, user, content, createdAt }: Comment['reactions'][number]): Json {
    return { id, content, user: this.user(user), created_at: createdAt };
  }

  private apiUrl(repo: Repo): string {
    return `${this.origin}/github/api/v3/repos/${fullName(repo)}`;
  }

  private htmlUrl(repo: Repo): string {
    return `${this.origin}/github/${fullName(repo)}`;
  }

  private pageUrl(repo: Repo, issue: Issue): string {
    return `${this.htmlUrl(repo)}/${issue.pull ? 'pull' : 'issues'}/${issue.number}`;
  }
}
