import type { ModalView } from '@slack/types';
import { isAboutScreen, Refusal, type ApprovalView } from '#contracts';
import type { Context } from '#eventing';
import { EXPLAIN } from '../cards/approval.js';
import { faceOf } from '../cards/face.js';
import { declineModal, REASON_FIELD, REVIEW_ACTIONS, reviewModal } from '../cards/review.js';
import type { Controls, Press } from '../controls/controls.js';
import { linkToPost } from '../home/link.js';
import { detailsOf } from './details.js';
import { answerCard, ownCard } from './own-card.js';
import { approvalCardId } from './show-approval.js';

async function ownApproval({ user, value }: Press, context: Context): Promise<ApprovalView> {
  const card = await ownCard(user, value, context);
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
  (verdict: 'granted' | 'denied') =>
  async (press: Press, context: Context): Promise<ModalView> => {
    await answerCard(await ownApproval(press, context), { verdict }, context);
    return review(press, context);
  };

export const approvalControls: Controls = {
  buttons: {
    [REVIEW_ACTIONS.open]: review,
    [REVIEW_ACTIONS.approve]: answering('granted'),
    [REVIEW_ACTIONS.decline]: answering('denied'),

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
      await answerCard(card, { verdict: 'denied', words: values[REASON_FIELD] }, context);
    },
  },
};
