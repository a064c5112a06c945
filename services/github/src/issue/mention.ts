import MarkdownIt from 'markdown-it';
import { fenceUntrusted } from '#contracts';

const markdown = new MarkdownIt({ html: true });

type Token = ReturnType<typeof markdown.parse>[number];

const QUOTING_TAG = /<(\/?)(blockquote|q|code|pre|kbd|samp|tt|var|del|s|strike|a)(?=[\s>])/gi;
const HTML_COMMENT = /<!--[^]*?(?:-->|$)/g;
const QUOTATION = /(?<!\w)(?:"[^"]{0,500}"|“[^”]{0,500}”|«[^»]{0,500}»|'@[^']{0,500}'|‘@[^’]{0,500}’)/g;
// Some mail programs repeat what is answered with no quote marks.
const EARLIER_MAIL = /^(?:-{2,} ?(?:Original|Forwarded) message ?-{2,}|From: .*\r?\n(?:Sent|Date): )/im;

const ownPartOf = (comment: string): string => comment.slice(0, EARLIER_MAIL.exec(comment)?.index);

/**
 * The first line that mentions the app in the author's own voice, without the mention. Whatever only shows or repeats
 * a mention does not count: quotes, code, links, hidden or struck-out text, and an escaped @.
 */
export function lineAddressedTo(slug: string, comment: string): string | undefined {
  const mention = new RegExp(String.raw`(?<![\w/@-])@${slug}(?:\[bot\])?(?![\w/-])[,:]?`, 'i');
  const own = ownPartOf(comment).replace(/\\@|&(?:commat|#0*64|#x0*40);/gi, '@\u200B');
  const line = linesOf(markdown.parse(own, {})).find(({ spoken }) => mention.test(spoken.replace(QUOTATION, ' ')));
  return line?.shown.replace(mention, '').replace(/\s+/g, ' ').trim();
}

/** A member who quotes a stranger, or pastes a hidden comment of theirs, does not ask for what it says. */
export function withQuotesFenced(comment: string): string {
  const own = ownPartOf(comment);
  const lines = own.split(/\r\n?|\n/);
  const parts: string[] = [];
  let next = 0;
  for (const { type, map, content, children } of markdown.parse(own, {})) {
    if (!map || map[0] < next) continue;
    const text = lines.slice(...map).join('\n');
    const isQuote = type === 'blockquote_open';
    const hasHtml = type === 'html_block' || children?.some((child) => child.type === 'html_inline');
    if (!isQuote && !(hasHtml && content.includes('<!--'))) continue;
    parts.push(
      ...lines.slice(next, map[0]),
      isQuote ? fenceUntrusted('a quote', text) : text.replace(HTML_COMMENT, ''),
    );
    next = map[1];
  }
  const earlier = comment.slice(own.length);
  return [...parts, ...lines.slice(next), ...(earlier ? [fenceUntrusted('a quote', earlier)] : [])].join('\n');
}

function linesOf(blocks: Token[]): { shown: string; spoken: string }[] {
  let line = { shown: '', spoken: '' };
  const lines = [line];
  // Each kind is counted apart, or a stranger's `</a>` would end the quote that a member put around it.
  const depths = new Map<string, number>();
  let isHidden = false;
  for (const token of blocks.flatMap((block) => [block, ...(block.children ?? [])])) {
    for (const [kind, change] of quotingChanges(token)) depths.set(kind, Math.max(0, (depths.get(kind) ?? 0) + change));
    // Inside other HTML, a comment can run on past a blank line.
    if (token.type === 'html_block')
      isHidden =
        token.content.lastIndexOf('<!--') > token.content.lastIndexOf('-->') ||
        (isHidden && !token.content.includes('-->'));
    if (['inline', 'softbreak', 'hardbreak'].includes(token.type)) lines.push((line = { shown: '', spoken: '' }));
    if (token.type !== 'text' && token.type !== 'code_inline') continue;
    line.shown += token.content;
    const isQuoted = [...depths.values()].some(Boolean);
    line.spoken += token.type === 'text' && !isQuoted && !isHidden ? token.content : ' ';
  }
  return lines;
}

function quotingChanges({ type, tag, nesting, content }: Token): [kind: string, change: number][] {
  if (!type.startsWith('html_')) return ['blockquote', 'a', 's'].includes(tag) ? [[tag, nesting]] : [];
  const tags = [...content.replace(HTML_COMMENT, '').matchAll(QUOTING_TAG)];
  return tags.map(([, closing, name = '']) => [`<${name.toLowerCase()}>`, closing ? -1 : 1]);
}
