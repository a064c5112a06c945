import { IsNull, JsonContains, Not, type FindOptionsWhere } from 'typeorm';
import { FindProject, FindTask, FindWorkspace, type StandingGrant, type WorkspaceView } from '#contracts';
import type { Context } from '#eventing';
import { ApprovalRow, ApprovalRows } from '../approval.rows.js';
import type { Standing } from './rules.js';

export async function projectOf(
  id: string,
  { send }: Context,
): Promise<{ repo: string; workspace: WorkspaceView } | undefined> {
  const project = await send(new FindProject({ id }));
  const workspace = project && (await send(new FindWorkspace({ id: project.workspaceId })));
  return workspace && { repo: project.repo, workspace };
}

export async function standingOf(taskId: string, context: Context): Promise<Standing | undefined> {
  const task = await context.send(new FindTask({ id: taskId }));
  const project = task && (await projectOf(task.projectId, context));
  return project && { task, workspace: project.workspace };
}

async function grantsWhere(where: FindOptionsWhere<ApprovalRow>, { get }: Context): Promise<StandingGrant[]> {
  const rows = await (await get(ApprovalRows).current()).find(ApprovalRow, { where, order: { sequence: 'DESC' } });
  return rows.flatMap(({ id, state: { grant } }) => (grant ? [{ id, ...grant }] : []));
}

/** These two give the grants whose end is not recorded. One may have lapsed a moment ago, so ask `lapseOf` too. */
export const grantsOfTask = (taskId: string, context: Context): Promise<StandingGrant[]> =>
  grantsWhere({ grantsTask: taskId }, context);

export const grantsOfWorkspace = (workspaceId: string, context: Context): Promise<StandingGrant[]> =>
  grantsWhere({ grantsTask: Not(IsNull()), state: JsonContains({ grant: { workspaceId } }) }, context);
