import type { KnownBlock } from '@slack/types';
import type { ApprovalView, Page } from '#contracts';
import { DECLINE } from './approval.js';
import { button, buttons, context, plainPassage, richText, section, type Card, type Text } from './blocks.js';
import { escaped, link, mention, oneLine } from './text.js';
import { watchButton } from './watch.js';

export const TAKE_OVER_ACTIONS = { done: 'take-over.done', decline: 'take-over.decline' };

const TITLE = 'Take over the screen';
const HOW =
  'Press Watch screen, then Take control, and Hand back when you are done. The agent is not told what you type, but ' +
  'it sees the screen afterwards and keeps any sign-in. Check the address before you enter a password.';

export interface Asked {
  asker: string;
  /** In the agent's words. */
  reason: string;
  /** Where its screen is. */
  page?: Page;
}

const nameOf = (asker: string): string => escaped(oneLine(asker), 200);

function outcomeOf({ status, turn, withdrawnBecause = '' }: ApprovalView): string | undefined {
  switch (status) {
    case 'pending':
    case 'granted':
      return undefined;
    case 'answered':
      return ':white_check_mark: The screen was handed back.';
    case 'denied':
      return `:no_entry_sign: Declined by ${mention(turn.requester)}.`;
    case 'expired':
      return ':hourglass: This expired with no answer.';
    case 'withdrawn':
      return `:no_entry_sign: This was withdrawn. ${escaped(withdrawnBecause, 600)}`;
  }
}

const answers = (value: string, page: Page | undefined, decline: string): KnownBlock =>
  buttons(
    ...(page ? [watchButton(page)] : []),
    button('I am done', TAKE_OVER_ACTIONS.done, { value }),
    button('Decline', decline, { value }),
  );

export function takeOverCard(card: ApprovalView, { asker, reason, page }: Asked): Card<Text> {
  const outcome = outcomeOf(card);
  const ask = outcome ? `Asked by ${nameOf(asker)}` : `${mention(card.turn.requester)}, ${nameOf(asker)} needs you.`;
  const top = section(`*${TITLE}*\n${ask}`);
  const bottom = outcome ? [section(outcome)] : [answers(card.id, page, DECLINE), context(HOW)];
  const text = `${TITLE}: ${outcome ?? ask}`;
  return [
    { text, blocks: [top, richText({ quote: reason }), ...bottom] },
    { text, blocks: [top, ...plainPassage({ quote: reason }), ...bottom] },
  ];
}

export const takeOverRow = (id: string, { asker, reason, page }: Asked, url?: string): KnownBlock[] => [
  section(
    `*${TITLE}* for ${nameOf(asker)}${url ? ` · ${link(url, 'Open thread')}` : ''}\n${escaped(oneLine(reason), 300)}`,
  ),
  answers(id, page, TAKE_OVER_ACTIONS.decline),
];

/** Says why an agent has gone quiet. It has nothing to press, since only handing back ends the wait. */
export function screenWaitCard(
  { status }: ApprovalView,
  { asker, driver }: { asker: string; driver: string },
): Card<Text> {
  const [agent, person] = [nameOf(asker), nameOf(driver)];
  const waited = `${agent} waited while ${person} had control of its screen.`;
  const text =
    status === 'pending'
      ? `:hourglass_flowing_sand: ${person} is in control of the screen. ${agent} goes on when they hand it back.`
      : waited;
  return [{ text, blocks: [context(text)] }];
}
