import { AnswerApproval, FindApproval, Id, idFrom, ListPendingApprovals, NOT_THE_APPROVER } from '#contracts';
import { parseOrRefuse, PENDING_PAGE, Refusal, textOwnerOf, type ApprovalView } from '#contracts';
import type { Context } from '#eventing';

/** A card's words are for its approver, whatever a button's value says. */
export async function ownCard(user: string, id: string, { send }: Context): Promise<ApprovalView> {
  const card = await send(new FindApproval({ id: parseOrRefuse(Id, id, 'card') }));
  if (card?.turn.requester !== user) throw new Refusal('not-the-approver', NOT_THE_APPROVER);
  return card;
}

export async function pendingCardsOf(approver: string, { send }: Context): Promise<ApprovalView[]> {
  const cards: ApprovalView[] = [];
  for (;;) {
    const page = await send(new ListPendingApprovals({ approver, after: cards.at(-1)?.id }));
    cards.push(...page);
    if (page.length < PENDING_PAGE) return cards;
  }
}

type Given = Pick<AnswerApproval['data'], 'verdict' | 'forTask'> & { words?: string; by?: string };

/** Answers as the card's approver, unless `by` is given. The same words get the same reference, so a repeat changes nothing. */
export async function answerCard(
  { id, turn }: ApprovalView,
  { words, by = turn.requester, ...answer }: Given,
  { send, texts }: Context,
): Promise<void> {
  const reply = words && (await texts.put(textOwnerOf(turn.agent), idFrom('reply', id, words), words));
  await send(new AnswerApproval(id, { ...answer, by, reply }));
}
