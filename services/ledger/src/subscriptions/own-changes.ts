import type { Sighting } from '#contracts';
import type { Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { TaskRow } from '../task/task.rows.js';
import { markOf, type Memory } from './state.js';
import { hasChanged } from './triage.js';

/**
 * The task that was at work on an issue when it changed, unless its wording did. Agents comment with a member's
 * token, so only the time tells their changes from other people's. Without this, each task would cause the next.
 */
export async function taskCovering(
  sighting: Sighting,
  memory: Memory | undefined,
  { get }: Context,
): Promise<string | undefined> {
  const { taskId: id, wording } = markOf(memory, sighting.subject) ?? {};
  if (!memory || !id || !wording || wording !== sighting.wording || !hasChanged(sighting, memory)) return undefined;
  const task = await (await get(LedgerRows).current()).findOneBy(TaskRow, { id });
  if (!task) return undefined;
  const isAtWork = ['open', 'in_progress'].includes(task.status) || task.state.openSteps.length > 0;
  return isAtWork || new Date(sighting.at) <= task.activeAt ? id : undefined;
}
