import { ExportApprovals, FindApproval, ListPendingApprovals, ListUncollected } from '#contracts';
import type { Approval, ApprovalView } from '#contracts';
import { exportPage, handler } from '#eventing';
import { approval } from './approval.js';
import { ApprovalRow, ApprovalRows } from './approval.rows.js';
import { outcomeOf } from './outcome.js';

const viewOf = ({ id, state }: { id: string; state: Approval }): ApprovalView => ({
  id,
  ...state,
  outcome: outcomeOf(state),
});

export const approvalQueries = [
  handler(FindApproval, async ({ data: { id } }, { store }) => {
    const state = await store.load(approval, id);
    return state && viewOf({ id, state });
  }),

  handler(ListUncollected, async ({ data: { turnId } }, { get }) => {
    const rows = await (await get(ApprovalRows).current()).findBy(ApprovalRow, { turnId });
    return rows.filter(({ state }) => state.closed !== 'call').map(({ id }) => id);
  }),

  handler(ListPendingApprovals, async ({ data: { approver } }, { get }) => {
    const rows = await get(ApprovalRows).current();
    const where = { approver, status: 'pending' };
    return (await rows.find(ApprovalRow, { where, order: { sequence: 'ASC' }, take: 20 })).map(viewOf);
  }),

  handler(ExportApprovals, async ({ data: { after } }, { get }) =>
    exportPage(await get(ApprovalRows).current(), ApprovalRow, after, ({ id, approver, turnId, state }) => ({
      id,
      kind: state.action.kind,
      status: state.status,
      approver,
      turnId,
      action: state.action,
      result: state.result,
      expiresAt: state.expiresAt,
    })),
  ),
];
