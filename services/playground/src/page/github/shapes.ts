import type { IssueView, PullDetail, PullView } from '../../github/control/views.js';

export type { IssueView as Issue, PullDetail, PullView as Pull };

export interface Post {
  id?: number;
  user: string;
  body: string;
  reactions?: string[];
}

export interface Repo {
  branches: Record<string, string>;
  /** The branches whose last commit has a failed check. */
  failing: string[];
  defaultBranch: string;
  pulls: PullView[];
  issues: IssueView[];
}

/** What the control routes call an issue or a pull request, and who acts on it. */
export interface Target {
  user: string;
  repo: string;
  number: number;
}
