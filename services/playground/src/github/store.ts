import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Manifest } from './apps/registration.js';
import type { CheckRun, Ci, Status } from './checks/state.js';
import type { Logins } from './login/state.js';

export type Permissions = Record<string, 'read' | 'write'>;

export interface Reaction {
  id: number;
  user: string;
  content: string;
  createdAt: string;
}

export interface Comment {
  id: number;
  user: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  editedAt?: string;
  reactions: Reaction[];
}

export interface Review {
  id: number;
  user: string;
  state: 'commented' | 'changes_requested' | 'approved';
  body: string;
  sha: string;
  submittedAt: string;
}

export interface ReviewComment extends Comment {
  reviewId: number;
  /** The first comment of its thread. */
  inReplyTo?: number;
  path: string;
  side: 'LEFT' | 'RIGHT';
  /** Where the line is at the head. Absent once a push has changed it. */
  line?: number;
  original: { sha: string; line: number; position: number; hunk: string };
}

export interface Branches {
  head: string;
  /** The login whose fork holds the head. */
  fork?: string;
  base: string;
  draft: boolean;
  sha: string;
  baseSha: string;
  /** Where the base was when the head last moved, which is what the API shows. */
  syncedBaseSha?: string;
  size?: { commits: number; changed_files: number; additions: number; deletions: number };
  merged?: { by: string; at: string; sha: string };
}

/** As on GitHub, a pull request is an issue with a branch. */
export interface Issue {
  id: number;
  number: number;
  title: string;
  body: string;
  user: string;
  state: 'open' | 'closed';
  labels?: string[];
  createdAt: string;
  updatedAt?: string;
  /** When its body was last changed. */
  editedAt?: string;
  closedAt?: string;
  comments: Comment[];
  reactions?: Reaction[];
  pull?: Branches;
  reviews?: Review[];
  reviewComments?: ReviewComment[];
}
export type Pull = Issue & { pull: Branches };

export interface Repo {
  id: number;
  owner: string;
  name: string;
  installationId: number;
  defaultBranch: string;
  issues: Issue[];
  checkRuns?: CheckRun[];
  statuses?: Status[];
  /** Absent when the repo has no check of its own. */
  ci?: Ci;
  isPublic?: boolean;
  /** The app's installation leaves it out. */
  lacksApp?: boolean;
  /** The logins that have no access to it. */
  hiddenFrom?: string[];
}

export interface Token {
  value: string;
  installationId: number;
  /** Absent when the token reaches all of the installation's repositories. */
  repoIds?: number[];
  permissions: Permissions;
  expiresAt: string;
}

export interface Push {
  repo: string;
  user: string;
  ref: string;
  before: string;
  after: string;
  /** Why the ref was not updated. */
  refused?: string;
}

export interface Delivery {
  id: string;
  /** `issue_comment` when absent. */
  event?: string;
  comment?: number;
  action?: string;
  payload: string;
  /** The HTTP status of each attempt; 0 when nothing answered. */
  attempts: number[];
  /** When each attempt was made. `index` is its place in `attempts`. */
  stamps?: { index: number; serial: number; at: string }[];
}

interface State {
  /** Absent in a state from before there were commit statuses. */
  version?: 2;
  lastId: number;
  granted: Permissions;
  repos: Repo[];
  tokens: Token[];
  pushes: Push[];
  writes: { method: string; path: string; body: unknown; status: number }[];
  deliveries: Delivery[];
  /** `down`: no delivery arrives. `off`: the app has no webhook. */
  webhook?: 'on' | 'down' | 'off';
  logins?: Logins;
  /** Apps that were created, and whose code has not been exchanged. */
  manifests?: { digest: string; expiresAt: number; org?: string; manifest: Manifest }[];
  /** From creating the repo app until installing it. */
  uninstalled?: boolean;
}

const LOG_LENGTH = 500;

export const fullName = ({ owner, name }: Repo): string => `${owner}/${name}`;
export const isPull = (issue: Issue): issue is Pull => issue.pull !== undefined;
export const timestamp = (time = Date.now()): string => new Date(time).toISOString().replace(/\.\d+/, '');

/** Everything but git's own data, in one file that is replaced whole, so a kill never leaves half of it. */
export class Store {
  readonly state: State;

  constructor(
    private readonly file: string,
    private readonly onChange?: () => void,
  ) {
    this.state = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as State) : emptyState();
    if (!this.state.version)
      Object.assign(this.state, { version: 2, granted: { statuses: 'read', ...this.state.granted } });
  }

  nextId(): number {
    return ++this.state.lastId;
  }

  repo(name: string): Repo | undefined {
    return this.state.repos.find((repo) => fullName(repo).toLowerCase() === name.toLowerCase());
  }

  save(): void {
    const { pushes, writes, deliveries } = this.state;
    for (const log of [pushes, writes, deliveries]) log.splice(0, log.length - LOG_LENGTH);
    writeFileSync(`${this.file}.new`, JSON.stringify(this.state), { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
    this.onChange?.();
  }
}

function emptyState(): State {
  const granted: Permissions = {
    contents: 'write',
    issues: 'write',
    pull_requests: 'write',
    checks: 'write',
    actions: 'read',
    statuses: 'read',
    copilot_requests: 'write',
    metadata: 'read',
  };
  return { version: 2, lastId: 100_000, granted, repos: [], tokens: [], pushes: [], writes: [], deliveries: [] };
}
