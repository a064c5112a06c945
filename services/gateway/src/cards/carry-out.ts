import { DeferApproval, FindApproval, FindOpenPullRequest, Refusal, SettleApproval, writesToRepo } from '#contracts';
import type { DraftPullRequest, Message, Push } from '#contracts';
import { Blobs, reactor, type Context, type Recorded } from '#eventing';
import { hasLanded, landPush } from '../git/land-push.js';
import { openApproved } from '../pull-requests/open-approved.js';
import { checkNotPaused, WritingPaused } from './pause.js';
import { failureFrom } from './result.js';

/** An attempt from before a pause may have got through. Such a card must not wait, where it could be taken back. */
async function isOnGitHub(action: Push | DraftPullRequest, context: Context): Promise<boolean> {
  try {
    if (action.kind === 'push') return await hasLanded(action, context);
    return Boolean(await context.send(new FindOpenPullRequest({ repo: action.repo, head: action.head })));
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

async function carryOut({ streamId: id }: Recorded, context: Context): Promise<Message[]> {
  const card = await context.send(new FindApproval({ id }));
  if (card?.status !== 'granted' || card.result || card.deferred) return [];
  const { turn, action } = card;
  if (!writesToRepo(action)) return [];
  try {
    // Also checked at the write itself. This spares the task a landing that stays open for the whole pause.
    await checkNotPaused(context).catch(async (error: unknown) => {
      if (!(error instanceof WritingPaused && (await isOnGitHub(action, context)))) throw error;
    });
    const result =
      action.kind === 'push'
        ? await landPush(id, turn, action, context)
        : await openApproved(id, turn, action, context).catch(failureFrom);
    return [new SettleApproval(id, result)];
  } catch (error) {
    if (error instanceof WritingPaused) return [new DeferApproval(id, {})];
    throw error;
  }
}

export const carryOutWhenGranted = reactor('carry-out-when-granted', {
  'approval.answered': carryOut,
  'approval.released': carryOut,

  'approval.closed': async ({ streamId: id }, { send, get }) => {
    const action = (await send(new FindApproval({ id })))?.action;
    if (action?.kind === 'push' && action.blob) await get(Blobs).delete(action.blob);
  },
});
