import { JsonContains } from 'typeorm';
import { FindScreen, ListTakeOverRequests, ReturnScreen, type Approval } from '#contracts';
import { handler, reactor, type Context, type Recorded } from '#eventing';
import { ApprovalRow, ApprovalRows } from './approval.rows.js';

async function pendingOn(computerId: string, { get }: Context): Promise<ApprovalRow[]> {
  const where = { status: 'pending', state: JsonContains({ turn: { computerId } }) };
  return (await get(ApprovalRows).current()).find(ApprovalRow, { where, order: { sequence: 'ASC' } });
}

/** A request outlasts a lost connection: on a phone, fetching a code from another app may be enough to cause one. */
function isSettledBy({ sequence, data }: Recorded<'screen.handed-back'>, askedAt: number, card: Approval): boolean {
  const { action } = card;
  if (askedAt > sequence) return false;
  if (action.kind === 'screen-wait') return action.driver.viewerId === data.viewerId;
  return action.kind === 'take-over' && data.how === 'pressed';
}

export const screenCards = [
  reactor('settle-cards-at-hand-back', {
    'screen.handed-back': async (event, context) =>
      (await pendingOn(event.streamId, context))
        .filter(({ sequence, state }) => isSettledBy(event, sequence, state))
        .map(({ id }) => new ReturnScreen(id, { by: event.data.personId })),

    // The driver may have handed back just before the card was stored.
    'approval.requested': async ({ streamId, data: { turn, action } }, { send }) => {
      if (action.kind !== 'screen-wait') return [];
      const { driver } = await send(new FindScreen(turn));
      const drivesOn = driver?.viewerId === action.driver.viewerId && driver.since === action.driver.since;
      return drivesOn ? [] : [new ReturnScreen(streamId, { by: action.driver.personId })];
    },
  }),

  handler(ListTakeOverRequests, async ({ data: { computerId } }, context) =>
    (await pendingOn(computerId, context)).flatMap(({ id, approver: requester, state: { action } }) =>
      action.kind === 'take-over' ? [{ id, requester, reason: action.reason }] : [],
    ),
  ),
];
