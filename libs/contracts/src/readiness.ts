import type { Readiness } from './follow-through.js';
import type { Task } from './task.js';

/** Nothing until GitHub has been asked about the current head. */
export const readinessOf = ({
  readiness,
  pullRequest,
}: Pick<Task, 'readiness' | 'pullRequest'>): Readiness | undefined =>
  readiness?.sha === pullRequest?.sha ? readiness : undefined;

/** Only more work can make it ready. */
export const isBroken = (readiness: Readiness | undefined): boolean =>
  readiness?.checks === 'failed' || readiness?.merge === 'conflict';

/** Time alone may make it ready. */
export const isUnsettled = (readiness: Readiness | undefined): boolean =>
  !isBroken(readiness) &&
  (readiness?.checks === 'expected' || readiness?.checks === 'running' || readiness?.merge === 'unknown');

const CHECKS: Record<Readiness['checks'], string> = {
  expected: 'Waiting for checks to start',
  running: 'Checks are running',
  failed: 'Checks failed',
  passed: 'Checks passed',
  none: 'No checks',
};

/** In Adjutant's own words, so it is safe anywhere. The checks' names are not. */
export const checksLabel = ({ checks, partial }: Readiness): string =>
  partial && (checks === 'none' || checks === 'passed') ? 'Checks could not all be read' : CHECKS[checks];

export const CONFLICT_LABEL = 'Conflicts with its base branch';
export const CHECKS_UNREAD =
  'The GitHub App may not read all checks, so done does not wait for them. Give it the Checks and Commit statuses permissions.';
