import type { KnownBlock } from '@slack/types';
import type { ApprovalView } from '#contracts';
import type { Context } from '#eventing';
import { faceOf } from '../cards/face.js';
import { questionRow } from '../cards/question.js';
import { approvalRow } from '../cards/review.js';
import { takeOverRow } from '../cards/take-over.js';
import { linkToPost } from '../home/link.js';
import type { Rows } from '../home/list.js';
import { questionsOf } from '../questions/stored.js';
import { detailsOf } from './details.js';
import { pendingCardsOf } from './own-card.js';
import { askedOn } from './screen-cards.js';
import { approvalCardId } from './show-approval.js';

async function rowOf(card: ApprovalView, context: Context): Promise<KnownBlock[]> {
  const { id, action } = card;
  const [{ asker, body }, url] = await Promise.all([detailsOf(card, context), linkToPost(approvalCardId(id), context)]);
  if (action.kind === 'take-over') return takeOverRow(id, await askedOn(card, action, context), url);
  return action.kind === 'question'
    ? questionRow(id, { asker, questions: await questionsOf(card, context) }, url)
    : approvalRow(id, faceOf(action, body), asker, url);
}

export const waitingCards: Rows = async (user, context) =>
  (await pendingCardsOf(user, context))
    .filter(({ action }) => action.kind !== 'screen-wait')
    .map((card) => () => rowOf(card, context));
