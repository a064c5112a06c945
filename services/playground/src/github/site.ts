import { join } from 'node:path';
import { Checks } from './checks/checks.js';
import type { Credentials } from './credentials.js';
import { BareRepository } from './git/bare-repository.js';
import { moveHead } from './pulls/head.js';
import { Mergeability } from './pulls/mergeability.js';
import { Shapes, type Json } from './rest/shapes.js';
import { isPull, timestamp, type Comment, type Issue, type Pull, type Repo, type Store } from './store.js';
import type { Webhooks } from './webhooks.js';

type NewIssue = Pick<Issue, 'title' | 'body' | 'user' | 'labels' | 'pull'>;

/** What the git, REST and control routes share. */
export class Site {
  readonly shapes: Shapes;
  readonly checks: Checks;
  readonly mergeability = new Mergeability();
  private turns: Promise<unknown> = Promise.resolve();

  constructor(
    readonly dir: string,
    readonly origin: string,
    readonly credentials: Credentials,
    readonly store: Store,
    readonly webhooks: Webhooks,
  ) {
    this.shapes = new Shapes(origin);
    this.checks = new Checks(store, webhooks, this.shapes, (repo) => this.git(repo));
  }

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

  /** Tells nobody. */
  addIssue<T extends NewIssue>(repo: Repo, fields: T): Issue & T {
    const identity = { id: this.store.nextId(), number: repo.issues.length + 1, createdAt: timestamp() };
    const issue = { ...identity, state: 'open' as const, comments: [], ...fields };
    repo.issues.push(issue);
    this.store.save();
    return issue;
  }

  openIssue<T extends NewIssue>(repo: Repo, fields: T): Issue & T {
    const issue = this.addIssue(repo, fields);
    this.changed(repo, issue, 'opened', issue.user);
    return issue;
  }

  editIssue(repo: Repo, issue: Issue, user: string, edit: Partial<Pick<Issue, 'title' | 'body'>>): void {
    const changes: Json = {};
    for (const field of ['title', 'body'] as const) {
      const text = edit[field] ?? issue[field];
      if (text !== issue[field]) changes[field] = { from: issue[field] };
      issue[field] = text;
    }
    if (changes.body) issue.editedAt = timestamp();
    if (Object.keys(changes).length > 0) this.changed(repo, issue, 'edited', user, { changes });
  }

  closeIssue(repo: Repo, issue: Issue, user: string): void {
    if (issue.state === 'closed') return;
    Object.assign(issue, { state: 'closed', closedAt: timestamp() });
    this.changed(repo, issue, 'closed', user);
  }

  /** Stores and announces what happened to an issue or a pull request itself. */
  changed(repo: Repo, issue: Issue, action: string, user: string, more: Json = {}): void {
    this.touch(issue);
    if (!isPull(issue))
      return this.webhooks.announce(repo, 'issues', user, { action, issue: this.shapes.issue(repo, issue), ...more });
    const pull_request = this.shapes.pullAlone(repo, issue);
    this.webhooks.announce(repo, 'pull_request', user, { action, number: issue.number, pull_request, ...more });
    if (['opened', 'reopened', 'synchronize'].includes(action))
      this.checks.startCi(repo, issue.pull.sha, issue.pull.head);
  }

  touch(issue: Issue): void {
    issue.updatedAt = timestamp();
    this.store.save();
  }

  newComment(user: string, body: string): Comment {
    const now = timestamp();
    return { id: this.store.nextId(), user, body, createdAt: now, updatedAt: now, reactions: [] };
  }

  comment(repo: Repo, issue: Issue, user: string, body: string): Comment {
    const comment = this.newComment(user, body);
    issue.comments.push(comment);
    this.commented(repo, issue, comment, user, { action: 'created' });
    return comment;
  }

  editComment(repo: Repo, issue: Issue, comment: Comment, body: string, user = comment.user): void {
    const changes = { body: { from: comment.body } };
    Object.assign(comment, { body, updatedAt: timestamp(), editedAt: timestamp() });
    this.commented(repo, issue, comment, user, { action: 'edited', changes });
  }

  /** Moves open pull requests along with their branches, closes those that lost one, and gives the branches. */
  followBranches(repo: Repo): Promise<Map<string, string>> {
    return this.inTurn(async () => {
      const branches = await this.git(repo).branches();
      for (const issue of repo.issues.filter(isPull))
        if (issue.state === 'open') await this.follow(repo, issue, branches);
      return branches;
    });
  }

  /** One at a time, so that a slow look at the branches never undoes a later one. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turns.then(work);
    this.turns = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    await Promise.all([this.checks.close(), this.mergeability.close()]);
    await this.webhooks.close();
  }

  private commented(repo: Repo, issue: Issue, comment: Comment, user: string, fields: Json): void {
    this.touch(issue);
    const shown = { issue: this.shapes.issue(repo, issue), comment: this.shapes.comment(repo, issue, comment) };
    this.webhooks.announce(repo, 'issue_comment', user, { ...fields, ...shown });
  }

  private async follow(repo: Repo, issue: Pull, branches: Map<string, string>): Promise<void> {
    const [git, { head, fork, base, sha: before }] = [this.git(repo), issue.pull];
    const [after, baseSha] = [(fork ? await git.branches(fork) : branches).get(head), branches.get(base)];
    if (!after || !baseSha) return this.closeIssue(repo, issue, issue.user);
    issue.pull.baseSha = baseSha;
    if (after === before) return;
    const pusher = await moveHead(git, issue, after);
    this.changed(repo, issue, 'synchronize', pusher, { before, after });
  }
}
