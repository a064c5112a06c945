import type { KnownBlock, ModalView } from '@slack/types';
import type { ApprovalView } from '#contracts';
import { approvalCard, EXPLAIN, explainButton, grantButtons, grantTerms, WITHHELD, type Details } from './approval.js';
import { button, buttons, context, richText, section } from './blocks.js';
import { faceOf, type Face } from './face.js';
import { escaped, link, oneLine } from './text.js';
import { plain } from './workspaces.js';

export const REVIEW_ACTIONS = {
  open: 'review.open',
  approve: 'review.approve',
  forTask: 'review.approve-for-task',
  decline: 'review.decline',
};
export const REASON_FIELD = 'reason';

/** Slack takes 100 blocks in a view, and refuses one of more than 250 kB. */
const ROOM = { blocks: 95, bytes: 200_000 };
const TOO_LONG = 'This is too long to show here whole, so it can be approved only in its thread.';

type Modal = ModalView & { blocks: KnownBlock[] };

const threadLink = (url?: string): string => (url ? `  ·  ${link(url, 'Open the thread')}` : '');

/** A row shows too little to answer by, so it only leads to the whole card. */
export const approvalRow = (id: string, { title, gist }: Face, asker: string, url?: string): KnownBlock[] => [
  {
    ...section(`:raised_hand: *${title}*\n${escaped(gist, 300)}`),
    accessory: button('Review', REVIEW_ACTIONS.open, { value: id, style: 'primary' }),
  } as KnownBlock,
  context(`Asked by ${escaped(oneLine(asker), 200)}${threadLink(url)}`),
];

function reviewBlocks(card: ApprovalView, { asker, body, withheld }: Details, url?: string): KnownBlock[] {
  const { id: value, action } = card;
  const approve = button('Approve', REVIEW_ACTIONS.approve, { value, style: 'primary' });
  const { title, passages, rest, promise } = faceOf(action, body);
  const whole = [...passages.map(richText), ...rest.flatMap(([best]) => best.blocks ?? [section(best.text)])];
  const fits = whole.length <= ROOM.blocks && Buffer.byteLength(JSON.stringify(whole)) <= ROOM.bytes;
  const declines = [button('Decline', REVIEW_ACTIONS.decline, { value }), explainButton(value)];
  return [
    section(`*${title}*\nAsked by ${escaped(oneLine(asker), 200)}${threadLink(url)}`),
    ...(fits && !withheld
      ? [...whole, buttons(approve, ...grantButtons(card, REVIEW_ACTIONS.forTask), ...declines), ...grantTerms(card)]
      : [section(withheld ? WITHHELD[withheld] : TOO_LONG), buttons(...declines)]),
    context(promise),
  ];
}

/** The whole of a card, with the messages that follow it. Once it is answered, what came of it. */
export const reviewModal = (card: ApprovalView, details: Details, url?: string): Modal => ({
  type: 'modal',
  title: plain('Review'),
  close: plain('Close'),
  blocks:
    card.status === 'pending'
      ? reviewBlocks(card, details, url)
      : (approvalCard(card, details)[0].blocks ?? []).filter(({ type }) => type !== 'actions'),
});

export const declineModal = (id: string, { title, gist }: Face): Modal => ({
  type: 'modal',
  callback_id: EXPLAIN,
  private_metadata: id,
  title: plain('Decline'),
  submit: plain('Decline'),
  close: plain('Cancel'),
  blocks: [
    section(`*${title}*\n${escaped(gist, 300)}`),
    {
      type: 'input',
      block_id: REASON_FIELD,
      optional: true,
      label: plain('Reason'),
      hint: plain('The agent reads this, and it shows on the card.'),
      element: { type: 'plain_text_input', action_id: 'text', multiline: true, max_length: 2000 },
    },
  ],
});
