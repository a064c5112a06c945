import { In, JsonContains } from 'typeorm';
import { EndStep, type Turn, type TurnOutcome } from '#contracts';
import type { Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { TaskRow } from './task.rows.js';

/** Tells the tasks that a coordinator's turn was responsible for that it has ended. */
export async function endSteps(
  projectId: string,
  { id: turnId, audience, conversationId }: Turn,
  outcome: TurnOutcome,
  { get }: Context,
): Promise<EndStep[]> {
  if (audience.kind === 'task') return [new EndStep(audience.taskId, { turnId, outcome })];
  // A person may ask for a task to be filed and not begun, so a finished turn leaves an open one alone.
  const status = In(outcome.status === 'finished' ? ['in_progress'] : ['open', 'in_progress']);
  const rows = await get(LedgerRows).current();
  const tasks = await rows.findBy(TaskRow, { projectId, status, state: JsonContains({ conversationId }) });
  return tasks.map(({ id }) => new EndStep(id, { turnId, outcome }));
}
