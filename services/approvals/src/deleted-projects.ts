import { JsonContains } from 'typeorm';
import { FindDeletedProject, PROJECT_DELETED, WithdrawApproval } from '#contracts';
import { reactor } from '#eventing';
import { ApprovalRow, ApprovalRows } from './approval.rows.js';

const withdraw = (id: string): WithdrawApproval => new WithdrawApproval(id, { reason: PROJECT_DELETED, quiet: true });

export const withdrawCardsOfDeletedProjects = reactor('withdraw-cards-of-deleted-projects', {
  'project.tasks-closed': async ({ streamId: projectId }, { get }) => {
    const turn = { agent: { projectId } };
    const where = [
      { status: 'pending', state: JsonContains({ turn }) },
      { status: 'granted', state: JsonContains({ turn, deferred: true }) },
    ];
    return (await (await get(ApprovalRows).current()).findBy(ApprovalRow, where)).map(({ id }) => withdraw(id));
  },

  'approval.requested': async ({ streamId, data: { turn } }, { send }) =>
    turn.agent.kind !== 'bot' && (await send(new FindDeletedProject({ id: turn.agent.projectId })))
      ? [withdraw(streamId)]
      : [],
});
