import type { InputBlock, ModalView } from '@slack/types';
import { MAX_CAP, type CapStanding, type ReachedCap, type WorkspaceUsage } from '#contracts';
import { button, buttons, context, section, type Text } from './blocks.js';
import { escaped, mention, oneLine } from './text.js';
import { exact, USAGE_ACTIONS } from './usage.js';
import { plain } from './workspaces.js';

const amountField = (id: string, label: string, hint: string, initial?: number): InputBlock => ({
  type: 'input',
  block_id: id,
  label: plain(label),
  hint: plain(hint),
  element: {
    type: 'plain_text_input',
    action_id: id,
    max_length: 40,
    placeholder: plain('Such as 1,000,000, 2m or 500k'),
    ...(initial && { initial_value: exact(initial) }),
  },
});

const form = (title: string, submit: string): Pick<ModalView, 'type' | 'title' | 'submit' | 'close'> => ({
  type: 'modal',
  title: plain(title),
  submit: plain(submit),
  close: plain('Cancel'),
});

export const capsModal = ({ id, name, caps }: WorkspaceUsage, timeZone: string): ModalView => ({
  ...form('Daily caps', 'Save'),
  callback_id: USAGE_ACTIONS.setCaps,
  private_metadata: id,
  blocks: [
    section(
      `Tokens a day in *${escaped(oneLine(name), 400)}*, input and output together. A day ends at midnight, ${timeZone}. At a cap work pauses, and you get a card to raise it. Leave a field empty for no cap.`,
    ),
    ...[
      amountField('workspace', 'For the workspace', 'All work in its projects.', caps.workspace),
      amountField('member', 'For each member', 'Their work in its projects, and their own bot. You too.', caps.member),
    ].map((field) => ({ ...field, optional: true })),
  ],
});

/** `cap` is what the pressed button carried. */
export const raiseModal = (cap: string): ModalView => ({
  ...form('Raise the cap', 'Raise'),
  callback_id: USAGE_ACTIONS.chooseRaise,
  private_metadata: cap,
  blocks: [amountField('limit', 'Tokens for today', 'The whole day, with what is already used.')],
});

const subjectOf = ({ personId, workspaceName }: CapStanding): string =>
  `${personId ? `${mention(personId)} in ` : ''}*${escaped(oneLine(workspaceName), 400)}*`;

const tokens = (count: number): string => `${exact(count)} ${count === 1 ? 'token' : 'tokens'}`;

/** One model call can take tens of thousands of tokens, so less room than this would pause the work again at once. */
const LEAST_ROOM = 100_000;

/** What is used and the cap again, rounded up to two figures. */
function suggestedRaise(limit: number, used: number): number {
  const wanted = used + Math.max(limit, LEAST_ROOM);
  const step = 10 ** (String(wanted).length - 2);
  return Math.min(MAX_CAP, Math.ceil(wanted / step) * step);
}

export function capCard(standing: CapStanding, timeZone: string): Text {
  const { workspaceId, personId, day, limit, used } = standing;
  if (!limit || used < limit) {
    const change = limit ? `is now ${tokens(limit)} for ${day}` : 'was removed';
    const text = `:white_check_mark: The daily cap for ${subjectOf(standing)} ${change}. It holds no work back.`;
    return { text, blocks: [section(text)] };
  }
  const text = `:warning: Work is paused for ${subjectOf(standing)}: ${tokens(used)} used, and the daily cap is ${exact(limit)}.`;
  const suggested = suggestedRaise(limit, used);
  const value = JSON.stringify({ workspaceId, personId, day, limit: suggested });
  const blocks = [
    section(text),
    buttons(
      button(`Raise to ${exact(suggested)}`, USAGE_ACTIONS.raise, { value, style: 'primary' }),
      button('Choose a number', USAGE_ACTIONS.chooseRaise, { value }),
    ),
    context(`A raise is for ${day} only. Without one, the work goes on at midnight, ${timeZone}.`),
  ];
  return { text, blocks };
}

export const reachedAgain = ({ owner }: CapStanding): Text => ({
  text: `${mention(owner)} This cap has been reached again, so work is paused.`,
});

/** It names no workspace, since people outside it may read the thread. */
export function pausedNotice({ personId, owner, limit }: ReachedCap, timeZone: string): Text {
  const cap = personId ? `The daily cap for ${mention(personId)}` : "The workspace's daily cap";
  return {
    text: `:hourglass_flowing_sand: ${cap} (${tokens(limit)}) is reached, so this is paused. ${mention(owner)} has a card to raise it. Nothing is lost: the work goes on by itself then, or at midnight, ${timeZone}.`,
  };
}

export const placeInQueue = (ahead: number): string => (ahead ? `${exact(ahead)} ahead of it` : 'it is next');

export const queuedNotice = (ahead: number): Text => ({
  text: `:hourglass_flowing_sand: As many agents are at work as can be at once, so this is queued: ${placeInQueue(ahead)}.`,
});
