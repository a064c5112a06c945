import { FindApproval, TextRef, type ApprovalView, type TaskView } from '#contracts';
import type { Context } from '#eventing';

/** Names the words of the call that a card allows, which the job is told to make again. */
export const callToRepeat = (card: ApprovalView | undefined): string | undefined =>
  card?.status === 'granted' && card.action.kind === 'call' ? card.action.repeat : undefined;

/** The card whose call is among what a job's turn is about to be told. That turn alone holds the approval. */
export async function grantAmong(notes: string[], task: TaskView, { send }: Context): Promise<string | undefined> {
  const texts = notes.filter((note) => TextRef.safeParse(note).success);
  if (!texts.length) return undefined;
  const cards = await Promise.all(task.closedCards.map((id) => send(new FindApproval({ id }))));
  return cards.findLast((card) => texts.includes(callToRepeat(card) ?? ''))?.id;
}
