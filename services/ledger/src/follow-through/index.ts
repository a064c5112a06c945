import { In, Not, Raw } from 'typeorm';
import {
  FINAL_STATUSES,
  ListWatchedTasks,
  readinessOf,
  wasNeverWatched,
  WatchPullRequest,
  type Task,
} from '#contracts';
import { handler } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { TaskRow } from '../task/task.rows.js';
import { watchPullRequest } from './watch.js';

function waitingSince({ state, activeAt }: { state: Task; activeAt: Date }): string | undefined {
  const readiness = readinessOf(state);
  const hasNoWebhook = !readiness || readiness.merge === 'unknown' || readiness.checks === 'expected';
  return hasNoWebhook || state.awaiting ? activeAt.toISOString() : undefined;
}

export const followThroughProviders = [
  handler(WatchPullRequest, async ({ data: { taskId } }, context) => {
    await watchPullRequest(taskId, context);
    return {};
  }),

  handler(ListWatchedTasks, async ({ data: { repo } }, { get }) => {
    const rows = await (
      await get(LedgerRows).current()
    ).findBy(TaskRow, {
      ...(repo && { repoKey: repo.toLowerCase() }),
      status: Not(In(FINAL_STATUSES)),
      state: Raw((column) => `${column} -> 'pullRequest' IS NOT NULL`),
    });
    return rows.flatMap((row) => {
      const { pullRequest, branch, readiness } = row.state;
      if (!pullRequest || wasNeverWatched(row.state)) return [];
      const { number, sha } = pullRequest;
      return [{ id: row.id, number, sha, branch, base: readiness?.base, waitingSince: waitingSince(row) }];
    });
  }),
];
