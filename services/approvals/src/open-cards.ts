import { JsonContains } from 'typeorm';
import { isAboutScreen, ListOpenCards } from '#contracts';
import { handler } from '#eventing';
import { ApprovalRow, ApprovalRows } from './approval.rows.js';

export const listOpenCards = handler(ListOpenCards, async ({ data: { approver } }, { get }) => {
  const where = [
    { approver, status: 'pending' },
    { approver, status: 'granted', state: JsonContains({ deferred: true }) },
  ];
  const rows = await (await get(ApprovalRows).current()).find(ApprovalRow, { where, order: { sequence: 'ASC' } });
  return rows.map(({ id, state }) => ({
    id,
    turn: state.turn,
    isQuestion: state.action.kind === 'question',
    isAboutScreen: isAboutScreen(state.action),
    asksNothing: state.action.kind === 'screen-wait',
    deferred: state.deferred,
  }));
});
