import { FindApproval, idFrom } from '#contracts';
import type { Context } from '#eventing';
import { approvalCard } from '../cards/approval.js';
import { bodyOf, faceOf } from '../cards/face.js';
import { cardRefused } from '../cards/notices.js';
import { Outbox } from '../outbox/outbox.js';
import { speakerOf } from '../replies/speaker.js';
import { refusalOf } from '../slack/failures.js';
import { TaskCards } from '../tasks/task-cards.js';

export const approvalCardId = (approvalId: string): string => idFrom('approval-card', approvalId);

export async function showApproval(id: string, context: Context): Promise<void> {
  const approval = await context.send(new FindApproval({ id }));
  if (!approval) throw new Error(`There is no approval ${id}`);
  const { turn, action } = approval;
  const outbox = context.get(Outbox);
  const to = (await outbox.find(approvalCardId(id)))?.to ?? (await context.get(TaskCards).approverOf(turn));
  const asker = await speakerOf(turn.agent, context);
  const ref = bodyOf(action);
  const body = ref ? await context.texts.read(ref) : '';
  try {
    await outbox.show(approvalCardId(id), to, approvalCard(approval, { asker, body }));
  } catch (error) {
    const code = refusalOf(error);
    if (code) await outbox.postOnce(idFrom('approval-refused', id), to, [cardRefused(turn.requester, code)]);
    throw error;
  }
  for (const [index, card] of faceOf(action, body).rest.entries()) {
    await outbox.postOnce(idFrom('approval-body', id, index), to, card);
  }
}
