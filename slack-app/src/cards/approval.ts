import type { KnownBlock } from '@slack/types';
import type { ApprovalView } from '#contracts';
import { button, buttons, context, plainPassage, richText, section, type Card, type Text } from './blocks.js';
import { faceOf, type Face } from './face.js';
import { escaped, link, mention, oneLine } from './text.js';

export const APPROVE = 'approval.approve';
export const DECLINE = 'approval.decline';

const REASON = 600;
const DEFERRED = 'An admin has paused repo writing, so this waits. It goes to GitHub when one of them says `resume`.';

const answers = (value: string): KnownBlock =>
  buttons(button('Approve', APPROVE, { style: 'primary', value }), button('Decline', DECLINE, { value }));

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

/** `body` is the text that `bodyOf` names. */
export function approvalCard(approval: ApprovalView, { asker, body }: { asker: string; body: string }): Card<Text> {
  const { id, action, turn } = approval;
  const face = faceOf(action, body);
  const { title, passages } = face;
  const outcome = outcomeOf(approval, face);
  const who = escaped(oneLine(asker), 200);
  const ask = outcome ? `Asked by ${who}` : `${mention(turn.requester)}, ${who} asks for your approval.`;
  const [top, bottom] = [section(`*${title}*\n${ask}`), outcome ? section(outcome) : answers(id)];
  const promise = context(face.promise);
  const text = `${title}: ${outcome ?? ask}`;
  return [
    { text, blocks: [top, ...passages.map(richText), bottom, ...(outcome ? [] : [promise])] },
    { text, blocks: [top, ...passages.flatMap(plainPassage), bottom] },
  ];
}
