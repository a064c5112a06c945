import { join } from 'node:path';
import type { Credentials } from './credentials.js';
import { BareRepository } from './git/bare-repository.js';
import { isPull, timestamp, type Comment, type Issue, type Repo, type Store } from './store.js';
import type { Webhooks } from './webhooks.js';

/** What the git, REST and control routes share. */
export class Site {
  constructor(
    readonly dir: string,
    readonly origin: string,
    readonly credentials: Credentials,
    readonly store: Store,
    readonly webhooks: Webhooks,
  ) {}

  git({ owner, name }: Pick<Repo, 'owner' | 'name'>): BareRepository {
    return new BareRepository(join(this.dir, 'repos', `${owner}/${name}.git`.toLowerCase()));
  }

  /** Registers a repository whose git data is in place. The app is installed once per owner. */
  addRepo(owner: string, name: string, defaultBranch: string): Repo {
    const { repos } = this.store.state;
    const sibling = repos.find((repo) => repo.owner.toLowerCase() === owner.toLowerCase());
    const installationId = sibling?.installationId ?? this.store.nextId();
    const repo = { id: this.store.nextId(), owner, name, installationId, defaultBranch, issues: [] };
    repos.push(repo);
    return repo;
  }

  openIssue<T extends Pick<Issue, 'title' | 'body' | 'user' | 'pull'>>(repo: Repo, fields: T): Issue & T {
    const identity = { id: this.store.nextId(), number: repo.issues.length + 1, createdAt: timestamp() };
    const issue = { ...identity, state: 'open' as const, comments: [], ...fields };
    repo.issues.push(issue);
    this.store.save();
    return issue;
  }

  comment(repo: Repo, issue: Issue, user: string, body: string): Comment {
    const now = timestamp();
    const comment = { id: this.store.nextId(), user, body, createdAt: now, updatedAt: now, reactions: [] };
    issue.comments.push(comment);
    this.store.save();
    this.webhooks.announce(repo, issue, comment);
    return comment;
  }

  editComment(repo: Repo, issue: Issue, comment: Comment, body: string): void {
    const previousBody = comment.body;
    Object.assign(comment, { body, updatedAt: timestamp() });
    this.store.save();
    this.webhooks.announce(repo, issue, comment, previousBody);
  }

  /** Moves open pull requests along with their branches, closes those that lost one, and gives the branches. */
  async followBranches(repo: Repo): Promise<Map<string, string>> {
    const branches = await this.git(repo).branches();
    for (const issue of repo.issues.filter(isPull).filter(({ state }) => state === 'open')) {
      const [sha, baseSha] = [branches.get(issue.pull.head), branches.get(issue.pull.base)];
      if (sha && baseSha) Object.assign(issue.pull, { sha, baseSha });
      else issue.state = 'closed';
    }
    return branches;
  }
}
