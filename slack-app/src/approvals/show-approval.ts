import {
  FindApproval,
  idFrom,
  isAboutScreen,
  tasksTouchedBy,
  type ApprovalView,
  type Destination,
  type Turn,
} from '#contracts';
import type { Context } from '#eventing';
import { approvalCard } from '../cards/approval.js';
import { faceOf } from '../cards/face.js';
import { cardRefused } from '../cards/notices.js';
import { questionCard } from '../cards/question.js';
import { Outbox } from '../outbox/outbox.js';
import { answersOf, questionsOf } from '../questions/stored.js';
import { speakerOf, voiceOf } from '../replies/speaker.js';
import { refusalOf } from '../slack/failures.js';
import { TaskCards } from '../tasks/task-cards.js';
import { detailsOf } from './details.js';
import { screenCard } from './screen-cards.js';

export const approvalCardId = (approvalId: string): string => idFrom('approval-card', approvalId);

export async function destinationOf(turn: Turn, context: Context): Promise<Destination> {
  const to = await context.get(TaskCards).approverOf(turn);
  return turn.agent.kind === 'bot' ? { ...to, ...(await voiceOf(turn.agent, context)) } : to;
}

async function showQuestion(card: ApprovalView, to: Destination, context: Context): Promise<void> {
  const [asker, questions, given] = await Promise.all([
    speakerOf(card.turn.agent, context),
    questionsOf(card, context),
    answersOf(card, context),
  ]);
  await context.get(Outbox).show(approvalCardId(card.id), to, questionCard(card, { asker, questions, given }));
}

/** A card that goes on in more messages gets its Approve button last, once all of it can be read. */
async function showRequest(card: ApprovalView, to: Destination, context: Context): Promise<void> {
  const outbox = context.get(Outbox);
  const details = await detailsOf(card, context);
  const { rest } = faceOf(card.action, details.body);
  const partId = (index: number): string => idFrom('approval-body', card.id, index);
  const isUnread = card.status === 'pending' || card.underGrant;
  if (isUnread && rest.length && !(await outbox.find(partId(rest.length - 1)))) {
    await outbox.show(approvalCardId(card.id), to, approvalCard(card, { ...details, withheld: 'unposted' }));
    for (const [index, part] of rest.entries()) await outbox.postOnce(partId(index), to, part);
  }
  await outbox.show(approvalCardId(card.id), to, approvalCard(card, details));
}

/** A pause changes what a task waits for, with no event of the task's own. */
export async function showPause(id: string, context: Context): Promise<void> {
  await showApproval(id, context);
  const card = await context.send(new FindApproval({ id }));
  for (const taskId of card ? tasksTouchedBy(card.action) : []) await context.get(TaskCards).update(taskId);
}

export async function showApproval(id: string, context: Context): Promise<void> {
  const card = await context.send(new FindApproval({ id }));
  if (!card) throw new Error(`There is no approval ${id}`);
  const outbox = context.get(Outbox);
  const to = (await outbox.find(approvalCardId(id)))?.to ?? (await destinationOf(card.turn, context));
  if (card.action.kind === 'question') return showQuestion(card, to, context);
  if (isAboutScreen(card.action)) {
    return void (await outbox.show(approvalCardId(id), to, await screenCard(card, card.action, context)));
  }
  try {
    await showRequest(card, to, context);
  } catch (error) {
    const code = card.status === 'pending' && refusalOf(error);
    if (code) await outbox.postOnce(idFrom('approval-refused', id), to, [cardRefused(card.turn.requester, code)]);
    throw error;
  }
}
