import { CollectOutcome, endTurn, FindApproval, idFrom, ParkApproval, Refusal, RequestApproval } from '#contracts';
import type { ApprovalAction, ApprovalView, Turn } from '#contracts';
import { causedBy, Live, type Context } from '#eventing';
import { Settings } from '#platform';

/** How long after the hold the approvals service parks the card itself, should this process have died. */
const GRACE_MS = 5000;
const LOOK_EVERY_MS = 1000;

export const HELD = 'held for approval. Your turn ends here, and you will be told the outcome. Do not ask again.';

/** Asking for the same thing twice in a turn finds the same card, unless that card was carried out and since undone. */
export async function cardFor(turn: Turn, asked: object, { send }: Context): Promise<{ id: string; exists: boolean }> {
  for (let round = 0; ; round++) {
    const id = idFrom('card', turn.id, JSON.stringify(asked), round);
    const card = await send(new FindApproval({ id }));
    if (!(card?.result?.succeeded && card.closed === 'call')) return { id, exists: card !== undefined };
  }
}

interface Holding {
  id: string;
  turn: Turn;
  action: ApprovalAction;
  /** When the call began. The work done since then comes out of the hold. */
  since: number;
  /** How long to wait, if not as long as other cards. */
  seconds?: number;
  hungUp?: AbortSignal;
}

/** Shows a card and waits a little. Gives the card once it has an outcome, or parks it, ends the turn and gives nothing. */
export function hold(holding: Holding, context: Context): Promise<ApprovalView | undefined> {
  const { id, turn, action, since, hungUp } = holding;
  const { send, get } = context;
  const { holdSeconds, cardSeconds, reminderSeconds } = get(Settings);
  const deadline = since + (holding.seconds ?? holdSeconds) * 1000;

  return causedBy({ causationId: id, correlationId: turn.id, actor: turn.requester }, async () => {
    const parkAt = new Date(Math.max(deadline, Date.now()) + GRACE_MS).toISOString();
    const expiresAt = new Date(Date.now() + cardSeconds * 1000).toISOString();
    const asksNothing = action.kind === 'screen-wait';
    const remindAt = asksNothing ? undefined : new Date(Date.now() + reminderSeconds * 1000).toISOString();
    await send(new RequestApproval(id, { turn, action, parkAt, expiresAt, remindAt }));

    const card = await waitForOutcome(holding, deadline, context);
    if (card?.outcome && !hungUp?.aborted && (await collect(id, context))) return card;

    await send(new ParkApproval(id, {}));
    // A twin of this call may have collected it, and then no later turn would come to wake the agent.
    const latest = await send(new FindApproval({ id }));
    if (latest?.closed === 'call') return latest;
    await send(endTurn(turn, { status: 'parked' }));
    return undefined;
  });
}

async function waitForOutcome(
  { id, hungUp }: Holding,
  deadline: number,
  { send, get }: Context,
): Promise<ApprovalView | undefined> {
  let wake = (): void => undefined;
  const nudge = (): void => wake();
  const stopWatching = get(Live).watch('approval', id, nudge);
  const timers = [setInterval(nudge, LOOK_EVERY_MS), setTimeout(nudge, Math.max(1, deadline - Date.now()))];
  hungUp?.addEventListener('abort', nudge);
  try {
    for (;;) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const card = await send(new FindApproval({ id }));
      if (card?.outcome || card?.parked || hungUp?.aborted || Date.now() >= deadline) return card;
      await woken;
    }
  } finally {
    stopWatching();
    timers.forEach(clearTimeout);
    hungUp?.removeEventListener('abort', nudge);
  }
}

async function collect(id: string, { send }: Context): Promise<boolean> {
  try {
    await send(new CollectOutcome(id, {}));
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
