import { FindApproval, SettleApproval } from '#contracts';
import { Blobs, reactor } from '#eventing';
import { landPush } from '../git/land-push.js';
import { openApproved } from '../pull-requests/open-approved.js';
import { failureFrom } from './result.js';

export const carryOutWhenGranted = reactor('carry-out-when-granted', {
  'approval.answered': async ({ streamId: id }, context) => {
    const card = await context.send(new FindApproval({ id }));
    if (card?.status !== 'granted' || card.result) return [];
    const { turn, action } = card;
    const result =
      action.kind === 'push'
        ? await landPush(id, turn, action, context)
        : await openApproved(turn, action, context).catch(failureFrom);
    return [new SettleApproval(id, result)];
  },

  'approval.closed': async ({ streamId: id }, { send, get }) => {
    const action = (await send(new FindApproval({ id })))?.action;
    if (action?.kind === 'push' && action.blob) await get(Blobs).delete(action.blob);
  },
});
