import type { Button, KnownBlock } from '@slack/types';
import type { ApprovalView } from '#contracts';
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
}

export const explainButton = (value: string): Button => button('Decline with reason…', EXPLAIN, { value });

function answers(value: string, { withheld }: Details): KnownBlock[] {
  const declines = [button('Decline', DECLINE, { value }), explainButton(value)];
  if (withheld) return [context(WITHHELD[withheld]), buttons(...declines)];
  return [buttons(button('Approve', APPROVE, { style: 'primary', value }), ...declines)];
}

function ending({ id: value, deferred }: ApprovalView, outcome: string, { reason }: Details): KnownBlock[] {
  if (deferred) return [section(outcome), buttons(button('Take back', DECLINE, { value }))];
  return [section(outcome), ...plainSections(reason ? `Reason: ${clip(reason, REASON)}` : '')];
}

function outcomeOf(
  { status, result, deferred, turn, withdrawnBecause = '' }: ApprovalView,
  face: Face,
): string | undefined {
  const approver = mention(turn.requester);
  switch (status) {
    case 'pending':
    case 'answered':
      return undefined;
    case 'granted': {
      const approved = `Approved by ${approver}`;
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
  const { id, action, turn } = approval;
  const face = faceOf(action, body);
  const { title, passages } = face;
  const outcome = outcomeOf(approval, face);
  const who = escaped(oneLine(asker), 200);
  const ask = outcome ? `Asked by ${who}` : `${mention(turn.requester)}, ${who} asks for your approval.`;
  const top = section(`*${title}*\n${ask}`);
  const bottom = outcome ? ending(approval, outcome, details) : answers(id, details);
  const promise = context(face.promise);
  const text = `${title}: ${outcome ?? ask}`;
  return [
    { text, blocks: [top, ...passages.map(richText), ...bottom, ...(outcome ? [] : [promise])] },
    { text, blocks: [top, ...passages.flatMap(plainPassage), ...bottom] },
  ];
}
