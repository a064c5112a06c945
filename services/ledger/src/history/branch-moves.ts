import type { Approved, BranchMove, Push, RefUpdate } from '#contracts';
import type { Recorded } from '#eventing';
import { ofType, type Story } from './story.js';

/** Nothing unless the card's last answer was a yes. */
export function approvalOf(story: Story, cardId: string): Approved | undefined {
  const answer = ofType(story.events, 'approval.answered').findLast(({ streamId }) => streamId === cardId);
  if (answer?.data.verdict !== 'granted') return undefined;
  const { by, underGrant } = answer.data;
  const given =
    underGrant && ofType(story.events, 'approval.answered').find(({ streamId }) => streamId === underGrant.id);
  return {
    login: story.login(by, given ?? answer),
    at: answer.time,
    asDeputy: by !== story.card(cardId)?.turn.requester,
    grantedAt: underGrant?.at,
  };
}

export interface Branch {
  moves: BranchMove[];
  declined: number;
}

/** Every move of one branch that the log knows of. A head that no approved push explains came from outside. */
export function branchIn(story: Story, isBranch: (update: RefUpdate) => boolean): Branch {
  const moves: BranchMove[] = [];
  const landed = new Set<string>();
  /** Approved pushes that GitHub never answered, by their head. One may still arrive. */
  const unanswered = new Map<string | undefined, string>();
  let declined = 0;

  function pushOf(cardId: string): { push: Push; update: RefUpdate } | undefined {
    const push = story.card(cardId)?.action;
    const update = push?.kind === 'push' ? push.refs.find(isBranch) : undefined;
    return update && { push: push as Push, update };
  }

  function seeHead(head: string | undefined, event: Recorded): void {
    if (!head || head === moves.at(-1)?.head) return;
    const late = unanswered.get(head);
    if (late && !landed.has(late)) land(late, event);
    else moves.push({ at: event.time, head, commits: [], commitCount: 0, rewritesHistory: false });
  }

  /** GitHub may show a pull request at a head that its branch has already left. */
  function seePullRequest(sha: string, event: Recorded): void {
    if (!moves.some(({ head }) => head === sha)) seeHead(sha, event);
  }

  function land(cardId: string, event: Recorded): void {
    const found = pushOf(cardId);
    if (!found || landed.has(cardId)) return;
    landed.add(cardId);
    const { push, update } = found;
    seeHead(update.from, event);
    // A card lists the commits of all its refs together.
    const { commits, commitCount } = push.refs.length === 1 ? push : { commits: [], commitCount: 0 };
    moves.push({
      at: event.time,
      head: update.to,
      commits: commits.map(({ sha }) => sha),
      commitCount,
      rewritesHistory: update.rewritesHistory,
      approved: approvalOf(story, cardId),
    });
  }

  for (const event of story.events) {
    const { type, data, streamId } = event;
    if (type === 'approval.settled' && data.succeeded) {
      const action = story.card(streamId)?.action;
      if (action?.kind === 'pull-request') seePullRequest(action.sha, event);
      else land(streamId, event);
    }
    if (type === 'approval.answered' && data.verdict === 'denied' && pushOf(streamId)) declined++;
    if (type === 'task.head-moved') seeHead(data.sha, event);
    if (type === 'task.pull-request-linked' || type === 'task.pull-request-ended') seePullRequest(data.sha, event);
    if (type !== 'task.landing-ended') continue;
    if (data.unanswered) unanswered.set(pushOf(data.approvalId)?.update.to, data.approvalId);
    if (data.landed) land(data.approvalId, event);
    seeHead(data.sha, event);
  }
  return { moves, declined };
}
