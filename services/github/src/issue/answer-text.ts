import MarkdownIt from 'markdown-it';
import { withoutSlack } from '#contracts';
import { inFence, safeForGitHub } from '../api/safe-text.js';

// GitHub takes 65,536 characters.
const PART_LENGTH = 60_000;
// Making it safe can double it.
const PROSE_LENGTH = 30_000;
const MOST_PARTS = 4;
const CUT = "_The rest is too long for GitHub. It is in the task's thread in Slack._";

const markdown = new MarkdownIt();

function cut(text: string, length: number): string[] {
  const pieces: string[] = [];
  let rest = text;
  while (rest.length > length) {
    const gap = ['\n\n', '\n', ' '].map((mark) => rest.lastIndexOf(mark, length)).find((at) => at > length / 2);
    const end = gap ?? (/[\uDC00-\uDFFF]/.test(rest.charAt(length)) ? length - 1 : length);
    pieces.push(rest.slice(0, end));
    rest = rest.slice(gap ? end + 1 : end);
  }
  return [...pieces, rest];
}

/** With no HTML, nothing is hidden from the reader. With no image, reading it fetches nothing. */
const inert = (text: string): string =>
  safeForGitHub(text).replace(/<(?=[a-z/!?])(?!https?:\/\/)|!(?=\[)/gi, '$&\u200B');

/** Code within a line stays as it is too, if Markdown agrees that each such piece is code. */
function inertAroundCode(paragraph: string): string {
  const pieces = paragraph.split(/((?<![`\\])`[^`|\n]+`(?!`))/);
  // GitHub's bare links, which this parser lacks, swallow a backtick that touches them.
  if (
    pieces.slice(0, -1).some((piece, index) => index % 2 === 0 && /:\/\/|www\./i.test(piece.split(/\s/).at(-1) ?? ''))
  )
    return inert(paragraph);
  const spans = pieces.filter((_piece, index) => index % 2).map((span) => span.slice(1, -1).trim());
  const spared = pieces.map((piece, index) => (index % 2 ? piece : inert(piece))).join('');
  const found = markdown
    .parse(spared, {})
    .flatMap(({ children }) => children ?? [])
    .filter(({ type }) => type === 'code_inline')
    .map(({ content }) => content.trim());
  return found.join('`') === spans.join('`') ? spared : inert(paragraph);
}

const prose = (text: string, names: string[]): string[] =>
  cut(withoutSlack(text, names), PROSE_LENGTH).map((piece) =>
    piece
      // A fence that is left open would turn the code after it into prose.
      .replace(/^( ?)(```|~~~)/gm, '$1\u200B$2')
      .split('\n\n')
      .map(inertAroundCode)
      .join('\n\n'),
  );

/** GitHub finds no mention in code, so it stays fit to copy. Its fence is made anew, to be sure that it is one. */
const code = (text: string, info: string, names: string[]): string[] =>
  cut(
    withoutSlack(text, names)
      .replace(/\n$/, '')
      .replace(/(`{50})(?=`)/g, '$1 '),
    PART_LENGTH - 200,
  ).map((piece) =>
    inFence(piece, /^[\w+#-]{1,30}(?=\s|$)/.exec(info.trim())?.[0].replace(/^suggestion$/i, 'text') ?? ''),
  );

/** A model's Markdown, made safe, as the comments that it takes. Each has its own fences. */
export function answerParts(answer: string, names: string[]): string[] {
  const lines = answer.split(/\r\n?|\n/);
  const blocks: string[] = [];
  let next = 0;
  for (const { type, level, map, content, info } of markdown.parse(answer, {})) {
    if (type !== 'fence' || level > 0 || !map) continue;
    blocks.push(...prose(lines.slice(next, map[0]).join('\n'), names), ...code(content, info, names));
    next = map[1];
  }
  blocks.push(...prose(lines.slice(next).join('\n'), names));

  const parts: string[] = [];
  for (const block of blocks.map((one) => one.replace(/^\n+/, '').trimEnd()).filter(Boolean)) {
    const fits = parts.length > 0 && `${parts.at(-1)}`.length + block.length < PART_LENGTH;
    parts.push(fits ? `${parts.pop()}\n\n${block}` : block);
  }
  const shown = parts.slice(0, MOST_PARTS);
  return shown.map((part, index) => {
    const heading = shown.length > 1 ? [`_Part ${index + 1} of ${shown.length}_`] : [];
    const isCut = index === MOST_PARTS - 1 && parts.length > MOST_PARTS;
    return [...heading, part, ...(isCut ? [CUT] : [])].join('\n\n');
  });
}
