import type { Button, KnownBlock, MrkdwnElement, RichTextBlockElement, RichTextText } from '@slack/types';
import { LIMITS } from './limits.js';
import { chunks, inert } from './text.js';

export interface Text {
  text: string;
  blocks?: KnownBlock[];
}
export type Content = Text | { markdown_text: string };

/** The forms of one message, best first. The next is tried when Slack refuses one. */
export type Card<Form extends Content = Content> = [Form, ...Form[]];

/** Without `verbatim`, Slack turns a bare @here into a mention. */
const mrkdwn = (text: string): MrkdwnElement => ({ type: 'mrkdwn', text, verbatim: true });

export const section = (text: string): KnownBlock => ({ type: 'section', text: mrkdwn(text) });
export const context = (text: string): KnownBlock => ({ type: 'context', elements: [mrkdwn(text)] });
export const header = (text: string): KnownBlock => ({ type: 'header', text: { type: 'plain_text', text } });

export const button = (label: string, action_id: string, fields: Partial<Button> = {}): Button => ({
  type: 'button',
  text: { type: 'plain_text', text: label },
  action_id,
  ...fields,
});
export const buttons = (...elements: Button[]): KnownBlock => ({ type: 'actions', elements });

export const plainSections = (text: string): KnownBlock[] =>
  chunks(inert(text), LIMITS.section)
    .filter((piece) => piece.trim())
    .map((piece) => ({ type: 'section', text: { type: 'plain_text', text: piece, emoji: false } }));

/** Rich text is shown exactly as given, so it is where names and words from an agent go. */
export const span = (text: string, style?: 'bold' | 'code'): RichTextText => ({
  type: 'text',
  text: inert(text),
  ...(style && { style: { [style]: true } }),
});

export type Line = RichTextText[];

/** A heading with lines under it, or with someone's words in a quote. */
export interface Passage {
  heading?: string;
  lines?: Line[];
  quote?: string;
  /** Shown exactly, in a fixed width. It must already be `revealed`. */
  code?: string;
}

export function richText({ heading, lines = [], quote, code }: Passage): KnownBlock {
  const rows = heading ? [[span(heading, 'bold')], ...lines] : lines;
  const spans = rows.flatMap((row, index) => (index ? [span('\n'), ...row] : row)).filter(({ text }) => text);
  const elements: RichTextBlockElement[] = spans.length ? [{ type: 'rich_text_section', elements: spans }] : [];
  if (quote) elements.push({ type: 'rich_text_quote', elements: [span(quote)] });
  if (code) elements.push({ type: 'rich_text_preformatted', elements: [{ type: 'text', text: code }] });
  return { type: 'rich_text', elements };
}

const textOf = (line: Line): string => line.map(({ text }) => text).join('');

export const plainPassage = ({ heading, lines = [], quote, code }: Passage): KnownBlock[] =>
  plainSections([heading, ...lines.map(textOf), quote, code].filter(Boolean).join('\n'));

/** The first lines that fit in `room` characters, and how many of `total` that leaves out. */
export function firstLines(lines: Line[], total: number, room: number): Line[] {
  let used = 0;
  const kept = lines.filter((line) => (used += textOf(line).length + 1) <= room);
  return total > kept.length ? [...kept, [span(`and ${total - kept.length} more`)]] : kept;
}
