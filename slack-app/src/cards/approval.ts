import type { Button, KnownBlock } from '@slack/types';
import type { ApprovalView, TaskGrant } from '#contracts';
import { clip } from '#platform';
import {
  button,
  buttons,
  context,
  plainPassage,
  plainSections,
  richText,
  section,
  type Card,
  type Text,
} from './blocks.js';
import { faceOf, type Face } from './face.js';
import { BEYOND, FOR_TASK, GRANT_ACTIONS, grantBlocks, OFFER } from './grants.js';
import { escaped, link, mention, oneLine } from './text.js';

export const APPROVE = 'approval.approve';
export const DECLINE = 'approval.decline';
export const EXPLAIN = 'approval.explain';

const REASON = 600;
const DEFERRED = 'An admin has paused repo writing, so this waits. It goes to GitHub when one of them says `resume`.';

export const WITHHELD = {
  unposted: 'Approve appears here once the rest of this is in the thread.',
  deleted: 'Its text has been deleted, so it cannot be approved.',
};

export interface Details {
  asker: string;
  /** The text that `bodyOf` names. */
  body: string;
  /** Why it was declined. */
  reason?: string;
  /** Why not all of it can be seen, and so it cannot be approved. */
  withheld?: keyof typeof WITHHELD;
  /** The grant that let it through. Its giver is named and not mentioned, since they asked to be left in peace. */
  underGrant?: { giver: string; grant?: TaskGrant };
}

export const explainButton = (value: string): Button => button('Decline with reason…', EXPLAIN, { value });

export const grantButtons = ({ id: value, offersGrant }: ApprovalView, action: string): Button[] =>
  offersGrant ? [button(FOR_TASK, action, { value })] : [];

/** What a grant would allow, or why the one that stands does not. */
export const grantTerms = ({ offersGrant, beyondGrant }: ApprovalView): KnownBlock[] =>
  offersGrant ? [context(OFFER)] : beyondGrant ? [context(BEYOND)] : [];

function answers(approval: ApprovalView, { withheld }: Details): KnownBlock[] {
  const { id: value } = approval;
  const declines = [button('Decline', DECLINE, { value }), explainButton(value)];
  if (withheld) return [context(WITHHELD[withheld]), buttons(...declines)];
  const approve = button('Approve', APPROVE, { style: 'primary', value });
  return [buttons(approve, ...grantButtons(approval, GRANT_ACTIONS.give), ...declines), ...grantTerms(approval)];
}

function ending({ id: value, deferred }: ApprovalView, outcome: string, { reason }: Details): KnownBlock[] {
  if (deferred) return [section(outcome), buttons(button('Take back', DECLINE, { value }))];
  return [section(outcome), ...plainSections(reason ? `Reason: ${clip(reason, REASON)}` : '')];
}

function outcomeOf(approval: ApprovalView, face: Face, { underGrant }: Details): string | undefined {
  const { status, result, deferred, turn, grant, answeredBy = turn.requester, withdrawnBecause = '' } = approval;
  const approver = `${mention(answeredBy)}${answeredBy === turn.requester ? '' : ', as a deputy'}`;
  switch (status) {
    case 'pending':
    case 'answered':
      return undefined;
    case 'granted': {
      const approved =
        approval.underGrant && underGrant
          ? `Covered by ${escaped(oneLine(underGrant.giver), 200)}'s approval for this task`
          : `Approved ${grant ? 'for this task ' : ''}by ${approver}`;
      if (deferred) return `:hourglass: ${approved}. ${DEFERRED}`;
      if (!result)
        return face.underWay
          ? `:hourglass_flowing_sand: ${approved}. ${face.underWay}`
          : `:white_check_mark: ${approved}.`;
      const summary = escaped(result.summary.replace(result.url ?? '', '').trim(), REASON);
      if (!result.succeeded) return `:warning: ${approved}, but it failed. ${summary}`;
      return `:white_check_mark: ${approved}. ${summary} ${result.url ? link(result.url, 'View on GitHub') : ''}`.trim();
    }
    case 'denied':
      return `:no_entry_sign: Declined by ${approver}. ${face.declined}`;
    case 'expired':
      return ':hourglass: This expired with no answer, and nothing ran. Ask again in this thread for a new card.';
    case 'withdrawn':
      return `:no_entry_sign: This was withdrawn, and nothing ran. ${escaped(withdrawnBecause, REASON)}`;
  }
}

export function approvalCard(approval: ApprovalView, details: Details): Card<Text> {
  const { asker, body } = details;
  const { action, turn } = approval;
  const face = faceOf(action, body);
  const { title, passages } = face;
  const outcome = outcomeOf(approval, face, details);
  const who = escaped(oneLine(asker), 200);
  const ask = outcome ? `Asked by ${who}` : `${mention(turn.requester)}, ${who} asks for your approval.`;
  const top = section(`*${title}*\n${ask}`);
  const bottom = outcome
    ? [...ending(approval, outcome, details), ...grantBlocks(approval, details.underGrant?.grant)]
    : answers(approval, details);
  const promise = context(face.promise);
  const text = `${title}: ${outcome ?? ask}`;
  return [
    { text, blocks: [top, ...passages.map(richText), ...bottom, ...(outcome ? [] : [promise])] },
    { text, blocks: [top, ...passages.flatMap(plainPassage), ...bottom] },
    // Nobody saw this one before it went, so it must show even if Slack takes no blocks.
    ...(approval.underGrant ? [{ text }] : []),
  ];
}
