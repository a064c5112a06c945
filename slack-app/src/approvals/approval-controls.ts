import type { ModalView } from '@slack/types';
import { isAboutScreen, OpenCardAs, Refusal, RevokeGrant, type ApprovalView } from '#contracts';
import type { Context } from '#eventing';
import { EXPLAIN } from '../cards/approval.js';
import { faceOf } from '../cards/face.js';
import { GRANT_ACTIONS } from '../cards/grants.js';
import { declineModal, REASON_FIELD, REVIEW_ACTIONS, reviewModal } from '../cards/review.js';
import type { Controls, Press } from '../controls/controls.js';
import { linkToPost } from '../home/link.js';
import { detailsOf } from './details.js';
import { answerCard } from './own-card.js';
import { approvalCardId } from './show-approval.js';

async function ownApproval({ user, value }: Press, context: Context): Promise<ApprovalView> {
  const card = await context.send(new OpenCardAs({ id: value, personId: user }));
  if (card.action.kind === 'question') throw new Refusal('not-an-approval', 'This is a question, not an approval.');
  if (isAboutScreen(card.action)) throw new Refusal('not-an-approval', 'This card is not an approval.');
  return card;
}

async function review(press: Press, context: Context): Promise<ModalView> {
  const card = await ownApproval(press, context);
  const [details, url] = await Promise.all([detailsOf(card, context), linkToPost(approvalCardId(card.id), context)]);
  return reviewModal(card, details, url);
}

const answering =
  (verdict: 'granted' | 'denied', forTask = false) =>
  async (press: Press, context: Context): Promise<ModalView> => {
    await answerCard(await ownApproval(press, context), { verdict, forTask, by: press.user }, context);
    return review(press, context);
  };

export const approvalControls: Controls = {
  buttons: {
    [REVIEW_ACTIONS.open]: review,
    [REVIEW_ACTIONS.approve]: answering('granted'),
    [REVIEW_ACTIONS.forTask]: answering('granted', true),
    [REVIEW_ACTIONS.decline]: answering('denied'),

    async [GRANT_ACTIONS.revoke]({ user, value }, { send }) {
      await send(new RevokeGrant({ cardId: value, by: user }));
    },

    async [EXPLAIN](press, context) {
      const card = await ownApproval(press, context);
      const details = await detailsOf(card, context);
      const open = card.status === 'pending' || card.deferred;
      return open ? declineModal(card.id, faceOf(card.action, details.body)) : reviewModal(card, details);
    },
  },

  forms: {
    async [EXPLAIN]({ user, metadata, values }, context) {
      const card = await ownApproval({ user, value: metadata }, context);
      await answerCard(card, { verdict: 'denied', by: user, words: values[REASON_FIELD] }, context);
    },
  },
};
