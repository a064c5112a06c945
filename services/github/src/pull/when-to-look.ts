import type { Nudge, WatchedTask } from '#contracts';

const EAGER_EVERY_MS = 5000;
const EAGER_FOR_MS = 2 * 60_000;

/** A task whose base is not yet known may have any. */
export function nudgedBy({ number, sha, branch }: Nudge, tasks: WatchedTask[]): WatchedTask[] {
  return tasks.filter(
    (task) =>
      task.number === number ||
      task.sha === sha ||
      (branch !== undefined && [task.branch, task.base ?? branch].includes(branch)),
  );
}

/** No webhook says that a merge has been worked out, or that no check is coming, so a fresh wait is looked at sooner. */
export function isDue({ waitingSince }: WatchedTask, lookedAt: number, now: number, pollMs: number): boolean {
  const isEager = waitingSince !== undefined && now - Date.parse(waitingSince) < EAGER_FOR_MS;
  return now - lookedAt >= (isEager ? Math.min(EAGER_EVERY_MS, pollMs) : pollMs);
}
