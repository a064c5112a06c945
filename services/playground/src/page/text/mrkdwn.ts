import type { ComponentChildren, VNode } from 'preact';
import { el } from '../el.js';
import { withEmoji } from './emoji.js';
import { link, mention } from './references.js';
import { fromWire } from './wire.js';

const INLINE = new RegExp(
  [
    '`(?<code>[^`\\n]+)`',
    '<(?<token>[^<>\\n]+)>',
    '(?<url>https?://(?:(?!&[lg]t;)[^\\s<>])*[\\w/=#-])',
    '(?<![\\w*~])(?<mark>[*_~])(?<marked>\\S(?:[^\\n]*?\\S)??)\\k<mark>(?![a-zA-Z0-9])',
  ].join('|'),
  'g',
);
const MARKS: Record<string, string> = { '*': 'strong', _: 'em', '~': 's' };
const FENCE = /\n?```\n?(.+?)\n?```\n?/s;
const QUOTE = /((?:^(?:>|&gt;).*\n?)+)/m;

const prose = (text: string): string => withEmoji(fromWire(text));

function reference(token: string): ComponentChildren {
  if (/^[@#!]/.test(token)) return mention(token);
  const [url = '', ...label] = token.split('|');
  return link(fromWire(url), fromWire(label.join('|') || url));
}

function inline(text: string): ComponentChildren[] {
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const match of text.matchAll(INLINE)) {
    const { code, token, url, mark = '', marked = '' } = match.groups ?? {};
    parts.push(prose(text.slice(done, match.index)));
    done = match.index + match[0].length;
    if (code) parts.push(el('code', fromWire(code)));
    else if (token ?? url) parts.push(reference(token ?? url ?? ''));
    else parts.push(el(MARKS[mark] ?? 'span', inline(marked)));
  }
  return [...parts, prose(text.slice(done))];
}

/** Splitting on a pattern with one group puts what it caught at the odd places. */
const alternate = (
  text: string,
  pattern: RegExp,
  caught: (text: string) => ComponentChildren,
  between: (text: string) => ComponentChildren,
): ComponentChildren[] => text.split(pattern).map((part, index) => (index % 2 ? caught(part) : between(part)));

const quote = (lines: string): VNode => el('blockquote', inline(lines.replace(/^(>|&gt;) ?/gm, '').trimEnd()));

/** Slack's own markup, in wire form. */
export const mrkdwn = (text: string): VNode =>
  el(
    'div.text',
    alternate(
      text,
      FENCE,
      (code) => el('pre', fromWire(code)),
      (rest) => alternate(rest, QUOTE, quote, inline),
    ),
  );
