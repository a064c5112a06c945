import { FindApproval, FindDeletedProject, IsProjectRepo } from '#contracts';
import { reactor, type Context } from '#eventing';
import { Mirrors } from './mirrors.js';

export async function removeUnlessShared(repo: string, { send, get }: Context): Promise<void> {
  if (!(await send(new IsProjectRepo({ repo })))) await get(Mirrors).remove(repo);
}

export const removeMirrorsOfDeletedProjects = reactor('remove-mirrors-of-deleted-projects', {
  'project.deleted': ({ data }, context) => removeUnlessShared(data.repo, context),

  // A push that was on its way fetches the repo again, to see whether it had landed.
  'approval.closed': async ({ streamId: id, data: { turn } }, context) => {
    const { send } = context;
    if (turn.agent.kind === 'bot' || !(await send(new FindDeletedProject({ id: turn.agent.projectId })))) return;
    const action = (await send(new FindApproval({ id })))?.action;
    if (action?.kind === 'push') await removeUnlessShared(action.repo, context);
  },
});
