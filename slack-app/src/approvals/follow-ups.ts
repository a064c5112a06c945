import { deputisedIn, FindApproval, FindProject, FindWorkspace, idFrom, ListCardsUnderGrant } from '#contracts';
import { OpenCardAs, Refusal, type ApprovalView } from '#contracts';
import type { Context } from '#eventing';
import { faceOf } from '../cards/face.js';
import { deputyReminder, reminder } from '../cards/grants.js';
import { approvalRow } from '../cards/review.js';
import { linkToPost } from '../home/link.js';
import { Outbox } from '../outbox/outbox.js';
import { speakerOf } from '../replies/speaker.js';
import { refusalOf } from '../slack/failures.js';
import { approvalCardId, destinationOf, showApproval } from './show-approval.js';

export async function remind(id: string, context: Context): Promise<void> {
  const card = await context.send(new FindApproval({ id }));
  if (card?.status !== 'pending') return;
  const outbox = context.get(Outbox);
  const posted = await outbox.find(approvalCardId(id));
  const to = posted
    ? { ...posted.to, threadTs: posted.to.threadTs ?? posted.ts }
    : await destinationOf(card.turn, context);
  const [asker, url] = await Promise.all([
    speakerOf(card.turn.agent, context),
    linkToPost(approvalCardId(id), context),
  ]);
  await outbox.postOnce(idFrom('approval-reminder', id), to, [reminder(card, asker, url)]);

  for (const deputy of await deputiesFor(card, context)) {
    if (deputy === card.turn.requester) continue;
    try {
      await context.send(new OpenCardAs({ id, personId: deputy }));
      const message = deputyReminder(card, approvalRow(id, faceOf(card.action, ''), asker));
      await outbox.postOnce(idFrom('approval-reminder', id, deputy), await outbox.directTo(deputy), [message]);
    } catch (error) {
      // This one cannot push to the repo, or cannot be written to.
      if (!(error instanceof Refusal || refusalOf(error))) throw error;
    }
  }
}

/** Takes Revoke off the card that gave a grant, and off those that it let through. */
export async function showEndOfGrant(id: string, context: Context): Promise<void> {
  await showApproval(id, context);
  for (const used of await context.send(new ListCardsUnderGrant({ id }))) {
    // One that is not posted yet will be, by its own event.
    if (await context.get(Outbox).find(approvalCardId(used))) await showApproval(used, context);
  }
}

export async function deputiesFor(card: ApprovalView, { send }: Context): Promise<string[]> {
  const id = deputisedIn(card);
  const project = id === undefined ? undefined : await send(new FindProject({ id }));
  return (project && (await send(new FindWorkspace({ id: project.workspaceId })))?.deputies) ?? [];
}
