import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { Manifest } from './apps/registration.js';
import type { Logins } from './login/state.js';

export type Permissions = Record<string, 'read' | 'write'>;

export interface Comment {
  id: number;
  user: string;
  body: string;
  createdAt: string;
  updatedAt: string;
  reactions: { id: number; user: string; content: string; createdAt: string }[];
}

/** As on GitHub, a pull request is an issue with a branch. */
export interface Issue {
  id: number;
  number: number;
  title: string;
  body: string;
  user: string;
  state: 'open' | 'closed';
  createdAt: string;
  comments: Comment[];
  pull?: { head: string; base: string; draft: boolean; sha: string; baseSha: string };
}
export type Pull = Required<Issue>;

export interface Repo {
  id: number;
  owner: string;
  name: string;
  installationId: number;
  defaultBranch: string;
  issues: Issue[];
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
  comment: number;
  action: 'created' | 'edited';
  payload: string;
  /** The HTTP status of each attempt; 0 when nothing answered. */
  attempts: number[];
}

interface State {
  lastId: number;
  granted: Permissions;
  repos: Repo[];
  tokens: Token[];
  pushes: Push[];
  writes: { method: string; path: string; body: unknown; status: number }[];
  deliveries: Delivery[];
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
    copilot_requests: 'write',
    metadata: 'read',
  };
  return { lastId: 100_000, granted, repos: [], tokens: [], pushes: [], writes: [], deliveries: [] };
}
