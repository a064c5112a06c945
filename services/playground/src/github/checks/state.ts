export const CI_NAME = 'ci';
export const CONCLUSIONS = [
  'success',
  'failure',
  'neutral',
  'cancelled',
  'skipped',
  'timed_out',
  'action_required',
] as const;

export interface CheckRun {
  /** For a run of GitHub Actions, also its job's. */
  id: number;
  suiteId: number;
  app: 'adjutant' | 'actions' | 'other';
  name: string;
  sha: string;
  /** The branch that it ran for, if known. */
  branch?: string;
  status: 'queued' | 'in_progress' | 'completed';
  conclusion?: (typeof CONCLUSIONS)[number];
  startedAt: string;
  completedAt?: string;
  externalId?: string;
  detailsUrl?: string;
  title?: string;
  summary?: string;
  text?: string;
  log?: string;
  /** It ends as the repo's `ci` says. */
  isAutomatic?: boolean;
}

export interface Status {
  id: number;
  sha: string;
  context: string;
  state: 'pending' | 'success' | 'failure' | 'error';
  description?: string;
  createdAt: string;
}

/** What the repo's own check does on each new head of a pull request. It runs no code. */
export interface Ci {
  mode: 'pass' | 'fail' | 'hold';
  log?: string;
}

interface Checked {
  checkRuns?: CheckRun[];
  statuses?: Status[];
}

const lastOfEach = <T>(items: T[], key: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [key(item), item])).values(),
];

export const latestRuns = ({ checkRuns = [] }: Checked, sha: string): CheckRun[] =>
  lastOfEach(
    checkRuns.filter((run) => run.sha === sha),
    ({ app, name }) => `${app} ${name}`,
  );

export const latestStatuses = ({ statuses = [] }: Checked, sha: string): Status[] =>
  lastOfEach(
    statuses.filter((status) => status.sha === sha),
    ({ context }) => context.toLowerCase(),
  );

export const hasPassed = ({ conclusion }: CheckRun): boolean =>
  conclusion === 'success' || conclusion === 'neutral' || conclusion === 'skipped';

export const isGreen = (repo: Checked, sha: string): boolean =>
  latestRuns(repo, sha).every(hasPassed) && latestStatuses(repo, sha).every(({ state }) => state === 'success');

/** GitHub calls a commit with no statuses pending. */
export function combinedState(statuses: Status[]): Status['state'] {
  if (statuses.some(({ state }) => state === 'failure' || state === 'error')) return 'failure';
  return statuses.length > 0 && statuses.every(({ state }) => state === 'success') ? 'success' : 'pending';
}
