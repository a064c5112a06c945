import { MoreThan } from 'typeorm';
import {
  ExportApprovals,
  FindApproval,
  ListPendingApprovals,
  ListUncollected,
  PENDING_PAGE,
  withReply,
} from '#contracts';
import { exportPage, handler } from '#eventing';
import { approval } from './approval.js';
import { ApprovalRow, ApprovalRows } from './approval.rows.js';
import { outcomeOf } from './outcome.js';

export const approvalQueries = [
  handler(FindApproval, async ({ data: { id } }, { store, texts }) => {
    const state = await store.load(approval, id);
    if (!state) return undefined;
    const note = outcomeOf(state);
    return { id, ...state, outcome: note && (await withReply(note, state.reply, texts)) };
  }),

  handler(ListUncollected, async ({ data: { turnId } }, { get }) => {
    const rows = await (await get(ApprovalRows).current()).findBy(ApprovalRow, { turnId });
    return rows.filter(({ state }) => state.closed !== 'call').map(({ id }) => id);
  }),

  handler(ListPendingApprovals, async ({ data: { approver, after } }, { get }) => {
    const rows = await get(ApprovalRows).current();
    const last = after ? await rows.findOneBy(ApprovalRow, { id: after }) : undefined;
    const where = { approver, status: 'pending', sequence: MoreThan(last?.sequence ?? 0) };
    const page = await rows.find(ApprovalRow, { where, order: { sequence: 'ASC' }, take: PENDING_PAGE });
    return page.map(({ id, state }) => ({ id, ...state }));
  }),

  handler(ExportApprovals, async ({ data: { after } }, { get }) =>
    exportPage(await get(ApprovalRows).current(), ApprovalRow, after, ({ id, approver, turnId, state }) => ({
      id,
      kind: state.action.kind,
      status: state.status,
      approver,
      answeredBy: state.answeredBy,
      grant: state.grant,
      underGrant: state.underGrant,
      turnId,
      action: state.action,
      result: state.result,
      expiresAt: state.expiresAt,
    })),
  ),
];
