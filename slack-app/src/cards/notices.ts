import type { TurnOutcome } from '#contracts';
import { context, plainSections, section, type Card, type Text } from './blocks.js';
import { LIMITS } from './limits.js';
import { escaped, mention } from './text.js';

const TRY_AGAIN = 'Send another message when you want me to try again.';

export const notice = (words: string): Text => ({ text: escaped(words, LIMITS.text) });

/** `markdown` has had its mentions escaped. `footer` is a quiet line under it. */
export function replyCard(markdown: string, footer?: string): Card {
  const words = markdown.replaceAll('&lt;', '<');
  const plain = { ...notice(words), blocks: [...plainSections(words), ...(footer ? [context(footer)] : [])] };
  if (!footer) return [{ markdown_text: markdown }, plain];
  const blocks = [{ type: 'markdown', text: markdown } as const, context(footer)];
  // An edit takes less text than a post, and then the blocks alone hold all of it.
  const shortened = markdown.length > LIMITS.text ? [{ ...notice(words), blocks }] : [];
  return [{ text: markdown, blocks }, ...shortened, plain];
}

export const withFooter = (ending: Text, footer?: string): Card<Text> =>
  footer ? [{ ...ending, blocks: [section(ending.text), context(footer)] }, ending] : [ending];

/** What to add to a turn's reply, if anything. `unanswered` says that a person wrote and the agent said nothing. */
export function endingOf(
  { status, reason, by }: TurnOutcome,
  { unanswered }: { unanswered: boolean },
): Text | undefined {
  const why = reason?.trim() ? `\n${escaped(reason.trim(), LIMITS.section)}` : '';
  switch (status) {
    case 'failed':
      return { text: `:warning: I could not finish this.${why}\n${TRY_AGAIN}` };
    case 'blocked':
      return { text: `:warning: I could not start on this.${why}\n${TRY_AGAIN}` };
    case 'stopped':
      return by ? undefined : { text: `I was stopped before I finished.${why}` };
    case 'finished':
      return unanswered ? { text: 'I have finished, and have nothing to add.' } : undefined;
    case 'parked':
    case 'paused':
      return undefined;
  }
}

export const cardRefused = (approver: string, code: string): Text => ({
  text: `:warning: ${mention(approver)} Slack refused to show an approval card (${code}). I will keep trying, and nothing runs without your approval. You can answer it now: open my Home tab, and press Review under Needs you.`,
});
