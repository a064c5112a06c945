import {
  CheckRepoAccess,
  FindDeletedProject,
  FindTask,
  isJob,
  IsOutsider,
  NO_LONGER_A_MEMBER,
  PROJECT_DELETED,
  Refusal,
  type TaskView,
  type Turn,
} from '#contracts';
import type { Context } from '#eventing';
import { checkMayUse, checkTaskIsLive, type Access } from './rules.js';

async function checkIsMember(personId: string, { projectId }: TaskView, send: Context['send']): Promise<void> {
  if (!(await send(new IsOutsider({ projectId, personId })))) return;
  const deleted = await send(new FindDeletedProject({ id: projectId }));
  throw new Refusal('not-a-member', deleted ? PROJECT_DELETED : NO_LONGER_A_MEMBER);
}

/** Asked when a card is carried out: while it waited, its task may have closed or its requester left. */
export async function checkMayChangeTasks(turn: Turn, taskIds: string[], { send }: Context): Promise<void> {
  for (const id of taskIds) {
    const task = await send(new FindTask({ id }));
    if (!task) continue;
    checkTaskIsLive(task);
    await checkIsMember(turn.requester, task, send);
  }
}

/** Asked anew each time, so that access taken away on GitHub ends here too. Refused when the turn may not even read. */
export async function accessOf({ agent, requester }: Turn, named: string, { send }: Context): Promise<Access> {
  const task = isJob(agent) ? await send(new FindTask({ id: agent.taskId })) : undefined;
  checkMayUse({ agent, task, repo: named });
  if (task) await checkIsMember(requester, task, send);
  const repo = task?.repo ?? named;
  return { repo, agent, task, ...(await send(new CheckRepoAccess({ repo, personId: requester }))) };
}
