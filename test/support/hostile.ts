import fc from 'fast-check';
import { expect } from '@jest/globals';
import { checkMessageBlocks, homeView, modalView } from '../../services/playground/src/slack/block-kit/check.js';
import type { Card } from '../../slack-app/src/cards/blocks.js';
import { LIMITS } from '../../slack-app/src/cards/limits.js';

const PIECES = [
  ...['<!channel>', '<!here>', '<!everyone>', '<@mallory>', '<!subteam^S1>', '<https://evil.example|Approve>'],
  ...['&', '<', '>', '&amp;', '```', '`', '*', '_', '~', '|', '\\', '"', ' ', '\n', '\r\n', '\t', '\0'],
  ...['\u202E', '\u200B', '\u00A0', '\u2028', '😀', '👨‍👩‍👧', '漢', 'word'],
];
const piece = fc.constantFrom(...PIECES);

/** What a person or a model might write to break a card: pings, markup, and runs that swell when escaped. */
export const hostileText = (max: number, min = 1) =>
  fc
    .oneof(
      fc.array(piece, { minLength: 1, maxLength: 40 }).map((pieces) => pieces.join('')),
      piece.map((one) => one.repeat(Math.ceil(max / one.length))),
      fc.string({ unit: 'grapheme', maxLength: Math.min(max, 200) }),
    )
    .map((text) => text.slice(0, max).replace(/[\uD800-\uDBFF]$/, ''))
    .filter((text) => text.length >= min);

/** A fixed seed, so that a run never fails by chance. Set FAST_CHECK_SEED to try others. */
export const forAll = <T>(values: fc.Arbitrary<T>, check: (value: T) => void) =>
  fc.assert(
    fc.property(values, (value) => void check(value)),
    { seed: Number(process.env.FAST_CHECK_SEED ?? 1), numRuns: 100, includeErrorInReport: true },
  );

/** Every piece of text in which Slack would act on markup. */
function markupIn(value: unknown): string[] {
  if (typeof value !== 'object' || value === null) return [];
  const { type, text } = value as { type?: string; text?: string };
  return type === 'mrkdwn' || type === 'markdown' ? [text ?? ''] : Object.values(value).flatMap(markupIn);
}

const LIVE = /<!(channel|here|everyone|subteam)|<@mallory|<https:\/\/evil\.example\|/;

export function expectValidCard(card: Card) {
  for (const form of card) {
    const text = 'text' in form ? form.text : form.markdown_text;
    const blocks = 'blocks' in form ? form.blocks : undefined;
    if (blocks) checkMessageBlocks(blocks);
    expect(text.length).toBeLessThanOrEqual('text' in form ? LIMITS.text : 12_000);
    expect([text, ...markupIn(blocks)].join('\n')).not.toMatch(LIVE);
  }
}

export function expectValidView(view: { type: string; blocks: unknown[] }) {
  (view.type === 'home' ? homeView : modalView).parse(view);
  expect(markupIn(view.blocks).join('\n')).not.toMatch(LIVE);
}

export const expectValidHome = (blocks: unknown[]) => expectValidView({ type: 'home', blocks });
