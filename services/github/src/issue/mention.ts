import MarkdownIt from 'markdown-it';

const markdown = new MarkdownIt({ html: true });

type Token = ReturnType<typeof markdown.parse>[number];

const QUOTING_TAG = /<(\/?)(?:blockquote|code|pre|a)\b/gi;

/**
 * The first line that mentions the app in the author's own voice, without the mention. Quotes, code and links
 * do not count.
 */
export function lineAddressedTo(slug: string, comment: string): string | undefined {
  const mention = new RegExp(String.raw`(?<![\w/@-])@${slug}(?:\[bot\])?(?![\w/-])[,:]?`, 'i');
  const line = linesOf(markdown.parse(comment, {})).find(({ spoken }) => mention.test(spoken));
  return line?.shown.replace(mention, '').replace(/\s+/g, ' ').trim();
}

function linesOf(blocks: Token[]): { shown: string; spoken: string }[] {
  let line = { shown: '', spoken: '' };
  const lines = [line];
  let depth = 0;
  for (const token of blocks.flatMap((block) => [block, ...(block.children ?? [])])) {
    depth = Math.max(0, depth + quotingChange(token));
    if (['inline', 'softbreak', 'hardbreak'].includes(token.type)) lines.push((line = { shown: '', spoken: '' }));
    if (token.type !== 'text' && token.type !== 'code_inline') continue;
    line.shown += token.content;
    line.spoken += token.type === 'text' && depth === 0 ? token.content : ' ';
  }
  return lines;
}

function quotingChange({ type, tag, nesting, content }: Token): number {
  if (!type.startsWith('html_')) return tag === 'blockquote' || tag === 'a' ? nesting : 0;
  return [...content.matchAll(QUOTING_TAG)].reduce((sum, [, closing]) => sum + (closing ? -1 : 1), 0);
}
