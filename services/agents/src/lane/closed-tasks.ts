import { endTurn, FindTask, isClosed, projectLane, type EndTurn, type Turn, type TurnOutcome } from '#contracts';
import { reactor, type Context } from '#eventing';
import { lane } from './lane.js';

/** How a coordinator's step ends, unrun, when its task has closed or been stopped first. */
export async function endingOfStep(turn: Turn, { send }: Context): Promise<TurnOutcome | undefined> {
  const { id, agent, audience, github } = turn;
  if (agent.kind !== 'coordinator' || audience.kind !== 'task') return undefined;
  const task = await send(new FindTask({ id: audience.taskId }));
  if (task?.halted) return { status: 'stopped', reason: `Task #${task.number} was stopped from GitHub.` };
  if (!task || !isClosed(task.status)) return undefined;
  // A mention on GitHub is owed an answer, even by a task that is done.
  if (github?.askedAt && task.status === 'done' && task.openSteps.includes(id)) return undefined;
  return { status: 'stopped', reason: `Task #${task.number} is already ${task.status}.`, by: task.override?.by };
}

async function stopSteps(taskId: string, by: string, { send, store }: Context): Promise<EndTurn[]> {
  const task = await send(new FindTask({ id: taskId }));
  if (!task) return [];
  const { running, waiting = [] } = (await store.load(lane, projectLane(task.projectId))) ?? {};
  // The running one goes last, since its end lets the next start. Steps that the task still awaits came later.
  return [...waiting, ...(running ? [running] : [])]
    .map(({ turn }) => turn)
    .filter(
      ({ id, audience }) => audience.kind === 'task' && audience.taskId === taskId && !task.openSteps.includes(id),
    )
    .map((turn) => endTurn(turn, { status: 'stopped', by }));
}

export const stopOvertakenSteps = reactor('stop-steps-that-a-member-overtook', {
  'task.marked-done': ({ streamId, data }, context) => stopSteps(streamId, data.by, context),
  'task.halted': ({ streamId, data }, context) => stopSteps(streamId, data.by, context),
  'task.reassigned': ({ streamId, data }, context) => stopSteps(streamId, data.by, context),
});
