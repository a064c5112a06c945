import { FindApproval } from '#contracts';
import type { Context } from '#eventing';

/** The call that a card allows, spelt out for the agent to make again. Nothing for any other card or outcome. */
export async function grantedCall(approvalId: string, { send, texts }: Context): Promise<string | undefined> {
  const card = await send(new FindApproval({ id: approvalId }));
  if (card?.status !== 'granted' || card.action.kind !== 'call') return undefined;
  return texts.read(card.action.repeat ?? card.action.detail);
}
