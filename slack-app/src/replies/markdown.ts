import { LIMITS } from '../cards/limits.js';
import { MENTION_START } from '../cards/text.js';

const FENCE = /^([ \t]{0,12})(`{3,100}|~{3,100})([^`\n]*)\n?$/;
const LONG_LINE = 1000;

interface Fence {
  opening: string;
  marker: string;
}

/** Mentions are live in Markdown too. An ampersand is left alone, since links need it. */
const withoutPings = (markdown: string): string => markdown.replace(MENTION_START, '&lt;');

/** Text that is still being written, less an ending that the next delta may turn into a mention or a character. */
export const settledPartOf = (text: string): string => text.replace(/(<(![a-z-]{0,6})?|[\uD800-\uDBFF])$/i, '');

function fenceAfter(line: string, open: Fence | undefined): Fence | undefined {
  const [, indent = '', marker, info = ''] = FENCE.exec(line) ?? [];
  if (!marker) return open;
  if (!open) return { opening: `${indent}${marker}${/^[\w+#-]{0,30}/.exec(info)?.[0]}\n`, marker: indent + marker };
  // Four spaces further in, it is part of the code.
  const isLevel = indent.length < open.marker.search(/\S/) + 4;
  return isLevel && marker.startsWith(open.marker.trim()) && !info.trim() ? undefined : open;
}

const piecesOf = (line: string): string[] =>
  line.length <= LONG_LINE ? [line] : (line.match(/(?:&lt;|\S){1,200}\s?|\s/gu) ?? []);

const fits = (text: string): boolean => Buffer.byteLength(text) <= LIMITS.replyBytes;

interface Unit {
  text: string;
  /** The code block that a cut before it would fall in. */
  within?: Fence;
  /** It may go over the limit, since a message should not begin with it. */
  clings?: boolean;
}

function unitsOfLine(line: string, within: Fence | undefined): Unit[] {
  if (within && fits(within.opening + line)) return [{ text: line, within }];
  // At the start of a message, these would open or close a code block.
  return piecesOf(line).map((text, index) => ({ text, within, clings: index > 0 && /^(\s|```|~~~)/.test(text) }));
}

function unitsOfBlock([opening = '', ...lines]: string[], fence: Fence, closing = ''): Unit[] {
  const whole = [opening, ...lines, closing].join('');
  if (fits(whole)) return [{ text: whole }];
  const [first, ...rest] = lines.flatMap((line) => unitsOfLine(line, fence));
  const head = unitsOfLine(opening, undefined);
  const tail = unitsOfLine(closing, fence).map((unit) => ({ ...unit, clings: true }));
  // No message ends with a block that has nothing in it yet.
  return [...head.slice(0, -1), { text: `${head.at(-1)?.text}${first?.text ?? ''}` }, ...rest, ...tail];
}

/** The runs of text that are not cut: a code block that fits in a message, or else a line, or else a word. */
function* unitsOf(markdown: string): Generator<Unit> {
  let fence: Fence | undefined;
  let block: string[] = [];
  for (const line of markdown.split(/(?<=\n)/)) {
    const next = fenceAfter(line, fence);
    if (next) block.push(line);
    else {
      yield* fence ? unitsOfBlock(block, fence, line) : unitsOfLine(line, undefined);
      block = [];
    }
    fence = next;
  }
  if (fence) yield* unitsOfBlock(block, fence);
}

/** A reply as the messages that hold it. A code block too long for one is closed there and opened again in the next. */
export function partsOf(reply: string): string[] {
  const parts: string[] = [];
  let [part, bytes] = ['', 0];
  for (const { text, within, clings } of unitsOf(withoutPings(reply))) {
    const size = Buffer.byteLength(text);
    if (bytes + size > LIMITS.replyBytes + (clings ? LONG_LINE : 0)) {
      parts.push(within ? `${part}${part.endsWith('\n') ? '' : '\n'}${within.marker}` : part);
      part = within?.opening ?? '';
      bytes = part.length;
    }
    part += text;
    bytes += size;
  }
  return [...parts, part].filter((text) => text.trim());
}
