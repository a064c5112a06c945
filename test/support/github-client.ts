import type { CheckRun, Status } from '../../services/playground/src/github/checks/state.js';
import type { IssueView, PullDetail } from '../../services/playground/src/github/control/views.js';
import type { Review } from '../../services/playground/src/github/store.js';

export type { IssueView, PullDetail };

interface Controls {
  get<T>(path: string): Promise<T>;
  post<T>(path: string, body: object): Promise<T>;
  waitFor<Seen, T>(
    what: string,
    read: () => Promise<Seen>,
    pick: (seen: Seen) => T,
  ): Promise<Exclude<NonNullable<T>, false>>;
}

type LineComment = { path: string; line: number; body: string; side?: 'LEFT' | 'RIGHT' };
type NewPull = { title?: string; body?: string; base?: string; draft?: boolean; fork?: boolean };
type NewCheck = Partial<Pick<CheckRun, 'name' | 'conclusion' | 'log' | 'summary'>> & { app?: 'actions' | 'other' };

/** What people, bots and CI do in one repo of the playground's GitHub. */
export class GitHubClient {
  constructor(
    private readonly controls: Controls,
    private readonly repo = 'acme/shop',
  ) {}

  in = (repo: string) => new GitHubClient(this.controls, repo);

  openIssue = (user: string, title: string, body = '') =>
    this.#post<{ number: number }>('/issues', { user, title, body });
  editIssue = (user: string, number: number, edit: { title?: string; body?: string }) =>
    this.#post('/issues/edit', { user, number, ...edit });
  close = (user: string, number: number) => this.#post('/issues/close', { user, number });
  reopen = (user: string, number: number) => this.#post('/issues/reopen', { user, number });
  comment = (user: string, issue: number, body: string) =>
    this.#post<{ id: number }>('/comments', { user, issue, body });
  editComment = (user: string, id: number, body: string) => this.#post('/comments/edit', { user, id, body });

  commit = (
    user: string,
    branch: string,
    path: string,
    content: string,
    more: { message?: string; from?: string; fork?: boolean } = {},
  ) => this.#post<{ sha: string }>('/commits', { user, branch, path, content, ...more });
  openPull = (user: string, head: string, more: NewPull = {}) =>
    this.#post<{ number: number }>('/pulls', { user, head, title: head, ...more });
  ready = (user: string, number: number) => this.#post('/pulls/ready', { user, number });
  merge = (user: string, number: number, method?: 'merge' | 'squash', more: { deleteBranch?: boolean } = {}) =>
    this.#post<{ sha: string }>('/pulls/merge', { user, number, method, ...more });
  conflict = (user: string, number: number) =>
    this.#post<{ sha: string; path: string }>('/pulls/conflict', { user, number });

  review = (
    user: string,
    number: number,
    review: { state?: Review['state']; body?: string; comments?: LineComment[] },
  ) => this.#post<{ id: number; comments: number[] }>('/reviews', { user, number, ...review });
  reply = (user: string, number: number, comment: number, body: string) =>
    this.#post<{ id: number }>('/reviews/replies', { user, number, comment, body });

  /** With no conclusion, the check is running. */
  check = (ref: string, check: NewCheck = {}) => this.#post<{ id: number }>('/checks', { ref, ...check });
  status = (ref: string, status: Pick<Status, 'state'> & { context?: string; description?: string }) =>
    this.#post<{ id: number }>('/statuses', { ref, ...status });
  /** What the repo's own check does on each new head of a pull request. */
  ci = (mode: PullDetail['ci'], log?: string) => this.#post('/ci', { mode, log });

  /** An issue, or a pull request's conversation. */
  issue = async (number: number) => {
    const { issues, pulls } = await this.controls.get<Record<'issues' | 'pulls', IssueView[]>>(
      `/github/repos/${this.repo}`,
    );
    const issue = [...issues, ...pulls].find((issue) => issue.number === number);
    if (!issue) throw new Error(`${this.repo} has no issue ${number}`);
    return issue;
  };
  pull = (number: number) => this.controls.get<PullDetail>(`/github/repos/${this.repo}/pulls/${number}`);
  waitForIssue = <T>(number: number, pick: (issue: IssueView) => T) =>
    this.controls.waitFor(`issue ${number} to match ${pick}`, () => this.issue(number), pick);
  waitForPull = <T>(number: number, pick: (pull: PullDetail) => T) =>
    this.controls.waitFor(`pull request ${number} to match ${pick}`, () => this.pull(number), pick);

  #post<T = { ok: true }>(path: string, body: object) {
    return this.controls.post<T>(`/github${path}`, { repo: this.repo, ...body });
  }
}
