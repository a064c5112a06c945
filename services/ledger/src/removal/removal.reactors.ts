import { In, Not } from 'typeorm';
import {
  DropMember,
  FindApproval,
  FindProject,
  FindWorkspace,
  idFrom,
  ListWorkspaceProjects,
  WithdrawApproval,
  type Message,
  type Task,
  FINAL_STATUSES,
} from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { LedgerRows } from '../ledger.rows.js';
import { loadTask } from '../task/load-task.js';
import { openJobOf } from '../task/standing.js';
import { TaskRow } from '../task/task.rows.js';

const NOT_A_MEMBER = "Only the project's members can change a task's branch through Adjutant.";

const workingFor = (task: Task): string[] => [...new Set([openJobOf(task)?.requester ?? [], task.requester].flat())];

/** Goes by who is a member now, so an old event does nothing to someone who has joined again. */
async function dropOutsiders(taskId: string, eventId: string, context: Context): Promise<Message[]> {
  const { send } = context;
  const task = await loadTask(taskId, context);
  const project = await send(new FindProject({ id: task.projectId }));
  const workspace = project && (await send(new FindWorkspace({ id: project.workspaceId })));
  if (!workspace) return [];
  const { owner, members } = workspace;
  const cards = await Promise.all(task.openCards.map((id) => send(new FindApproval({ id }))));
  return [
    ...workingFor(task)
      .filter((personId) => !members.includes(personId))
      .map((personId) => new DropMember(taskId, { personId, owner }, idFrom('drop', eventId, personId))),
    ...cards.flatMap((card) =>
      card && !members.includes(card.turn.requester) ? [new WithdrawApproval(card.id, { reason: NOT_A_MEMBER })] : [],
    ),
  ];
}

const lookAgain = ({ id, streamId }: Recorded, context: Context): Promise<Message[]> =>
  dropOutsiders(streamId, id, context);

export const dropRemovedMembers = reactor('drop-removed-members-from-tasks', {
  'workspace.member-removed': async ({ id, streamId: workspaceId, data: { personId } }, context) => {
    const projects = await context.send(new ListWorkspaceProjects({ workspaceId }));
    const where = { projectId: In(projects.map((project) => project.id)), status: Not(In(FINAL_STATUSES)) };
    const rows = await (await context.get(LedgerRows).current()).findBy(TaskRow, where);
    const affected = rows.filter(
      ({ state }) => state.openCards.length || (state.status !== 'done' && workingFor(state).includes(personId)),
    );
    const orders: Message[] = [];
    for (const row of affected) orders.push(...(await dropOutsiders(row.id, id, context)));
    return orders;
  },

  // Each of these may have been on its way during a removal, or may reopen a former member's finished task.
  'task.opened': lookAgain,
  'task.job-added': lookAgain,
  'task.card-opened': lookAgain,
  'task.taken-over': lookAgain,
  'task.status-changed': lookAgain,
});
