import { In, JsonContains } from 'typeorm';
import {
  CloseCard,
  EndStep,
  FindApproval,
  FindTask,
  hasAnswered,
  outcomeIdOf,
  WithdrawApproval,
  type Turn,
  type TurnOutcome,
} from '#contracts';
import { Transcripts, type Context } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { taskInThread } from './task-in-thread.js';
import { TaskRow } from './task.rows.js';

export const JOB_STOPPED = 'The job that asked was stopped.';

/** Their own closing may lag behind the turn's end, which would then take the task for one that still waits. */
async function closeSpentCards(taskId: string, turn: Turn, outcome: TurnOutcome, { send }: Context): Promise<void> {
  for (const approvalId of (await send(new FindTask({ id: taskId })))?.openCards ?? []) {
    const card = await send(new FindApproval({ id: approvalId }));
    if (card?.turn.agent.kind !== 'coordinator') continue;
    const isHeard = card.turn.id === turn.id ? card.closed === 'call' : outcomeIdOf(approvalId) === turn.id;
    const isCutOff = card.turn.id === turn.id && outcome.status === 'stopped';
    if (isHeard || isCutOff) await send(new CloseCard(taskId, { approvalId, coordinator: 'goes-on' }));
  }
}

/** Their withdrawal wakes nobody, so if it came after the turn's end, the task would be left with nobody due to act. */
async function closeCardsOfStoppedJobs(taskId: string, { send }: Context): Promise<void> {
  const task = await send(new FindTask({ id: taskId }));
  if (task?.status !== 'in_progress' || task.deletedProject) return;
  const stoppedRuns = task.jobs.flatMap(({ status, runIds }) => (status === 'stopped' ? runIds : []));
  for (const approvalId of task.openCards) {
    const find = new FindApproval({ id: approvalId });
    if (!stoppedRuns.includes((await send(find))?.turn.id ?? '')) continue;
    await send(new WithdrawApproval(approvalId, { reason: JOB_STOPPED }));
    if ((await send(find))?.status !== 'withdrawn') continue;
    await send(new CloseCard(taskId, { approvalId, coordinator: 'goes-on' }, `close-stopped-${approvalId}`));
  }
}

/** Tells the tasks that a coordinator's turn was responsible for that it has ended. */
export async function endSteps(
  projectId: string,
  turn: Turn,
  outcome: TurnOutcome,
  context: Context,
): Promise<EndStep[]> {
  const { id: turnId, audience, conversationId } = turn;
  const answered = turn.github && hasAnswered(await context.get(Transcripts).read(turn));
  const rows = await context.get(LedgerRows).current();
  const visited = await rows.findBy(TaskRow, {
    projectId,
    status: 'in_progress',
    state: JsonContains({ visitedBy: turnId }),
  });
  const endFor = async (tasks: { id: string }[]): Promise<EndStep[]> => {
    const ids = [...new Set([...tasks, ...visited].map(({ id }) => id))];
    for (const id of ids) await closeCardsOfStoppedJobs(id, context);
    return ids.map((id) => new EndStep(id, { turnId, outcome, answered }));
  };
  if (audience.kind === 'task') {
    await closeSpentCards(audience.taskId, turn, outcome, context);
    return endFor([{ id: audience.taskId }]);
  }
  // A person may ask for a task to be filed and not begun, so a finished turn leaves an open one alone.
  const statuses = outcome.status === 'finished' ? ['in_progress'] : ['open', 'in_progress'];
  const tasks = await rows.findBy(TaskRow, {
    projectId,
    status: In(statuses),
    state: JsonContains({ conversationId }),
  });
  const here = await taskInThread(audience, context);
  const ofThread = here?.projectId === projectId && statuses.includes(here.status) ? [here] : [];
  return endFor([...tasks, ...ofThread]);
}
