import type { KnownBlock } from '@slack/types';
import { FindApproval, ListDeputyCards, type ApprovalView } from '#contracts';
import type { Context } from '#eventing';
import { context as note } from '../cards/blocks.js';
import { faceOf } from '../cards/face.js';
import { questionRow } from '../cards/question.js';
import { approvalRow } from '../cards/review.js';
import { takeOverRow } from '../cards/take-over.js';
import { mention } from '../cards/text.js';
import { linkToPost } from '../home/link.js';
import type { Rows } from '../home/list.js';
import { questionsOf } from '../questions/stored.js';
import { speakerOf } from '../replies/speaker.js';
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

/** It has no link, since the thread may be in its requester's DM. */
async function deputyRowOf(id: string, context: Context): Promise<KnownBlock[]> {
  const card = await context.send(new FindApproval({ id }));
  if (!card) return [];
  const asker = await speakerOf(card.turn.agent, context);
  return [
    ...approvalRow(id, faceOf(card.action, ''), asker).slice(0, 1),
    note(`Waits for ${mention(card.turn.requester)}  ·  you may answer as a deputy`),
  ];
}

export const waitingCards: Rows = async (user, context) => {
  const [own, others] = await Promise.all([
    pendingCardsOf(user, context),
    context.send(new ListDeputyCards({ deputy: user })),
  ]);
  return [
    ...own.filter(({ action }) => action.kind !== 'screen-wait').map((card) => () => rowOf(card, context)),
    ...others.map((id) => () => deputyRowOf(id, context)),
  ];
};
