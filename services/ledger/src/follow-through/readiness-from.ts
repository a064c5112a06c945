import type { CommitChecks, PullState, Readiness } from '#contracts';
import { clip } from '#platform';

const NAMES_KEPT = 5;

interface Seen extends CommitChecks {
  sha: string;
  pull: Pick<PullState, 'sha' | 'base' | 'mergeable'>;
  at: string;
}

function mergeOf({ sha, pull }: Seen, earlier: Readiness | undefined): Readiness['merge'] {
  // GitHub updates a pull request some time after its branch, and until then speaks of the old head.
  if (pull.sha === sha && pull.mergeable !== undefined) return pull.mergeable ? 'clean' : 'conflict';
  // It forgets its answer whenever the base moves, which seldom mends a conflict.
  return earlier?.merge === 'conflict' ? 'conflict' : 'unknown';
}

export function readinessFrom(seen: Seen, last: Readiness | undefined, waitSeconds: number): Readiness {
  const { sha, checks, partial, pull, at } = seen;
  const earlier = last?.sha === sha ? last : undefined;
  const firstSeenAt = earlier?.firstSeenAt ?? at;
  const isNew = Date.parse(at) - Date.parse(firstSeenAt) < waitSeconds * 1000;
  const worst = (['failed', 'running', 'passed'] as const).find((state) => checks.some((one) => one.state === state));
  const named = checks.filter(({ state }) => state === worst && state !== 'passed');
  return {
    sha,
    checks: worst ?? (isNew ? 'expected' : 'none'),
    names: [...new Set(named.map(({ name }) => clip(name, 100)))].sort().slice(0, NAMES_KEPT),
    ...(partial && { partial }),
    merge: mergeOf(seen, earlier),
    base: pull.base,
    firstSeenAt,
  };
}
