import { CheckRepoAccess, FindTask, isJob, IsOutsider, NO_LONGER_A_MEMBER, Refusal, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { checkMayUse, type Access } from './rules.js';

/** Asked anew each time, so that access taken away on GitHub ends here too. Refused when the turn may not even read. */
export async function accessOf({ agent, requester }: Turn, named: string, { send }: Context): Promise<Access> {
  const task = isJob(agent) ? await send(new FindTask({ id: agent.taskId })) : undefined;
  checkMayUse({ agent, task, repo: named });
  if (task && (await send(new IsOutsider({ projectId: task.projectId, personId: requester })))) {
    throw new Refusal('not-a-member', NO_LONGER_A_MEMBER);
  }
  const repo = task?.repo ?? named;
  return { repo, agent, task, ...(await send(new CheckRepoAccess({ repo, personId: requester }))) };
}
