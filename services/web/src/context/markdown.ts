import { posix } from 'node:path';
import MarkdownIt, { type Token } from 'markdown-it';
import { ContextPath } from '#contracts';
import type { Piece } from './messages.js';

const parser = new MarkdownIt({ linkify: true });

const TAGS = /^(p|h[1-6]|[uo]l|li|blockquote|em|strong|s|table|thead|tbody|t[rhd])$/;

/** The file's path in the context, if it is there. */
type From = string | undefined;

/** Only the web, or another file of the context. */
function linkTo(address: string, from: From, children: Piece[]): Piece {
  if (/^https?:\/\//i.test(address)) return { tag: 'a', href: address, children };
  if (from === undefined) return { tag: 'span', children };
  const path = posix.join(posix.dirname(from), parser.normalizeLinkText(address).replace(/#.*/, ''));
  if (!ContextPath.safeParse(path).success) return { tag: 'span', children };
  return { tag: 'a', href: `#${encodeURIComponent(path)}`, children };
}

function leafOf(token: Token, from: From): Piece[] {
  switch (token.type) {
    case 'inline':
      return piecesOf(token.children ?? [], from);
    case 'code_inline':
      return [{ tag: 'code', children: [token.content] }];
    case 'fence':
    case 'code_block':
      return [{ tag: 'pre', children: [token.content.trimEnd()] }];
    // Loading an image would tell its host who reads the page.
    case 'image':
      return [linkTo(String(token.attrGet('src')), from, [token.content || 'image'])];
    case 'softbreak':
    case 'hardbreak':
    case 'hr':
      return [{ tag: token.tag, children: [] }];
    default:
      return [token.content];
  }
}

function branchOf(token: Token, children: Piece[], from: From): Piece[] {
  if (token.tag === 'a') return [linkTo(String(token.attrGet('href')), from, children)];
  if (token.hidden || !TAGS.test(token.tag)) return children;
  const start = token.attrGet('start');
  return [{ tag: token.tag, ...(start !== null && { start: Number(start) }), children }];
}

/** Emphasis nests without limit, and a tree that deep could be neither sent nor drawn. */
const MAX_DEPTH = 30;

function piecesOf(tokens: Token[], from: From): Piece[] {
  const top: Piece[] = [];
  const open: { token: Token; children: Piece[] }[] = [];
  let ignored = 0;
  for (const token of tokens) {
    if (token.nesting && (ignored || (token.nesting === 1 && open.length === MAX_DEPTH))) ignored += token.nesting;
    else if (token.nesting === 1) open.push({ token, children: [] });
    else {
      const closed = token.nesting === -1 ? open.pop() : undefined;
      const pieces = closed ? branchOf(closed.token, closed.children, from) : leafOf(token, from);
      for (const piece of pieces) (open.at(-1)?.children ?? top).push(piece);
    }
  }
  return top;
}

/** At most how many cells its tables have. The parser fills each short row up to its table's width. */
function cellsIn(body: string): number {
  let [cells, width] = [0, 0];
  for (const line of body.split(/\r\n?|\n/)) {
    if (/^[ \t]*$/.test(line)) width = 0;
    else if (/^[\s>|:-]+$/.test(line)) width = Math.max(width, line.match(/-+/g)?.length ?? 0);
    cells += width;
  }
  return cells;
}

/** A reference repeats its address at each use. */
const addressCharsIn = (tokens: Token[]): number =>
  tokens
    .flatMap(({ children }) => children ?? [])
    .reduce((sum, token) => sum + String(token.attrGet('href') ?? token.attrGet('src') ?? '').length, 0);

const MAX_GROWTH = 20;

/** The parser's HTML is never used, so an agent's markup stays text. What would swell to fill the memory stays plain. */
export function render(path: From, body: string): Piece[] {
  const tokens = cellsIn(body) <= body.length && parser.parse(body, {});
  const isSafe = tokens && addressCharsIn(tokens) <= MAX_GROWTH * body.length;
  return isSafe ? piecesOf(tokens, path) : [{ tag: 'pre', children: [body] }];
}

/** For words that are not in the context, whose links can lead only to the web. */
export const renderAlone = (body: string): Piece[] => render(undefined, body);
