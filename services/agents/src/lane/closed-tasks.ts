import { endTurn, FindTask, isClosed, projectLane, type EndTurn, type Turn, type TurnOutcome } from '#contracts';
import { reactor, type Context } from '#eventing';
import { lane } from './lane.js';

/** How a coordinator's step ends, unrun, when its task has closed first. */
export async function endingOfStep({ agent, audience }: Turn, { send }: Context): Promise<TurnOutcome | undefined> {
  if (agent.kind !== 'coordinator' || audience.kind !== 'task') return undefined;
  const task = await send(new FindTask({ id: audience.taskId }));
  if (!task || !isClosed(task.status)) return undefined;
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
  'task.reassigned': ({ streamId, data }, context) => stopSteps(streamId, data.by, context),
});
