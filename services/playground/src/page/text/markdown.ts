import MarkdownIt, { type Token } from 'markdown-it';
import type { ComponentChildren, VNode } from 'preact';
import { el } from '../el.js';
import { withEmoji } from './emoji.js';
import { link, mention } from './references.js';

const github = new MarkdownIt({ linkify: true, breaks: true });
const slack = new MarkdownIt({ linkify: true, breaks: true });

// Found while parsing, before entities are decoded, so that an escaped mention stays text as it does in Slack.
slack.inline.ruler.before('autolink', 'mention', (state, silent) => {
  const [written, token = ''] = /^<([@#!][^<>\n]+)>/.exec(state.src.slice(state.pos, state.posMax)) ?? [];
  if (!written) return false;
  if (!silent) state.push('mention', '', 0).content = token;
  state.pos += written.length;
  return true;
});

// GitHub shortens the name of a commit in running text.
github.core.ruler.push('commits', ({ tokens }) => {
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    if (token.type === 'text') token.content = token.content.replace(/\b([\da-f]{7})[\da-f]{33}\b/g, '$1');
  }
});

function leaf(token: Token): ComponentChildren {
  switch (token.type) {
    case 'inline':
      return tree(token.children ?? []);
    case 'mention':
      return mention(token.content);
    case 'code_inline':
      return el('code', token.content);
    case 'fence':
    case 'code_block':
      return el('pre', token.content.trimEnd());
    case 'image':
      return link(String(token.attrGet('src')), token.content || 'image');
    case 'softbreak':
    case 'hardbreak':
    case 'hr':
      return el(token.tag);
    default:
      return withEmoji(token.content);
  }
}

function branch(token: Token, children: ComponentChildren[]): ComponentChildren {
  if (token.hidden) return children;
  if (token.tag === 'a') return link(String(token.attrGet('href')), children);
  return el(token.tag, { start: token.attrGet('start') ?? undefined }, children);
}

/** Builds elements from the parser's tokens; its HTML output is never used. */
function tree(tokens: Token[]): ComponentChildren[] {
  const top: ComponentChildren[] = [];
  const open: { token: Token; children: ComponentChildren[] }[] = [];
  for (const token of tokens) {
    if (token.nesting === 1) {
      open.push({ token, children: [] });
      continue;
    }
    const closed = token.nesting === -1 ? open.pop() : undefined;
    (open.at(-1)?.children ?? top).push(closed ? branch(closed.token, closed.children) : leaf(token));
  }
  return top;
}

export const slackMarkdown = (text: string): VNode => el('div.markdown', tree(slack.parse(text, {})));

/** GitHub hides comments, and apps keep their markers in them. */
export const githubMarkdown = (text: string): VNode =>
  el('div.markdown', tree(github.parse(text.replace(/<!--.*?-->\s*$/gm, ''), {})));
