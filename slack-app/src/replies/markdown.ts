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
  const [, indent, marker, info = ''] = FENCE.exec(line) ?? [];
  if (!marker) return open;
  if (!open) return { opening: `${indent}${marker}${/^[\w+#-]{0,30}/.exec(info)?.[0]}\n`, marker: indent + marker };
  return marker.startsWith(open.marker.trim()) && !info.trim() ? undefined : open;
}

const piecesOf = (line: string): string[] =>
  line.length <= LONG_LINE ? [line] : (line.match(/(?:&lt;|\S){1,200}\s?|\s/gu) ?? []);

/** A reply as the messages that hold it. A code block that spans two is closed in one and opened again in the next. */
export function partsOf(reply: string): string[] {
  const parts: string[] = [];
  let [part, bytes] = ['', 0];
  let fence: Fence | undefined;
  for (const line of withoutPings(reply).split(/(?<=\n)/)) {
    const next = fenceAfter(line, fence);
    const closes = fence && !next && line.length < LONG_LINE;
    for (const piece of piecesOf(line)) {
      const size = Buffer.byteLength(piece);
      if (bytes + size > LIMITS.replyBytes && !closes) {
        parts.push(fence ? `${part}${part.endsWith('\n') ? '' : '\n'}${fence.marker}` : part);
        part = fence?.opening ?? '';
        bytes = part.length;
      }
      part += piece;
      bytes += size;
    }
    fence = next;
  }
  return [...parts, part].filter((text) => text.trim());
}
