import { flagsOf, isClosed } from '#contracts';
import type { Approval, GrantEnd, TaskGrant, TaskView, WorkspaceView } from '#contracts';

type Request = Pick<Approval, 'turn' | 'action'>;

export const GRANT_ENDED = 'The approval for the whole task ended before this was sent. Ask again.';

/** A task and its workspace, as they are now. */
export interface Standing {
  task: Pick<TaskView, 'id' | 'number' | 'repo' | 'branch' | 'status' | 'requester' | 'moves' | 'jobs' | 'pullRequest'>;
  workspace: WorkspaceView;
}

/** Why a grant no longer holds, if it does not. Without a standing, its project is gone. */
export function lapseOf(grant: TaskGrant, standing: Standing | undefined): GrantEnd['why'] | undefined {
  const { ended, by, approver, holder, moves } = grant;
  if (ended) return ended.why;
  if (!standing || isClosed(standing.task.status)) return 'task-closed';
  const { task, workspace } = standing;
  if (workspace.grantsOff) return 'turned-off';
  if (![by, approver].every((person) => workspace.members.includes(person))) return 'member-left';
  if (by !== approver && !workspace.deputies?.includes(by)) return 'deputy-removed';
  return task.requester === holder && (task.moves ?? 0) === moves ? undefined : 'changed-hands';
}

/** Whether the task's own engineer asks to write to the task's branch, and to nothing else. */
function isTasksOwn({ turn: { agent }, action }: Request, { task }: Standing): boolean {
  if (agent.kind !== 'engineer' || agent.taskId !== task.id) return false;
  if (action.kind !== 'push' && action.kind !== 'pull-request') return false;
  if (action.repo.toLowerCase() !== task.repo.toLowerCase()) return false;
  if (action.kind === 'pull-request') return action.head === task.branch;
  return action.refs.every(({ ref, to }) => to && ref === `refs/heads/${task.branch}`) && !action.defaultBranch;
}

export const mayOffer = (request: Request, standing: Standing): boolean =>
  request.action.kind === 'push' &&
  isTasksOwn(request, standing) &&
  !standing.workspace.grantsOff &&
  !isClosed(standing.task.status);

/** Whether a grant lets this through with nobody asked. */
export function covers(grant: TaskGrant, request: Request, standing: Standing): boolean {
  const { task } = standing;
  const { turn, action } = request;
  if (grant.taskId !== task.id || grant.approver !== turn.requester) return false;
  if (lapseOf(grant, standing) || !isTasksOwn(request, standing)) return false;
  // A card of a job that was stopped is withdrawn, and one that is granted at once could not be.
  if (!task.jobs.some(({ status, runIds }) => status === 'working' && runIds.at(-1) === turn.id)) return false;
  // Someone closed the first pull request, or deleted the branch, so making it again is not for the grant to allow.
  if (action.kind !== 'push') return !task.pullRequest;
  return !flagsOf(action).length && action.refs.every(({ from }) => from);
}

export function mayRevoke(personId: string, grant: TaskGrant, { task, workspace }: Standing): boolean {
  const { members, owner, deputies = [] } = workspace;
  return members.includes(personId) && [grant.approver, task.requester, owner, ...deputies].includes(personId);
}
