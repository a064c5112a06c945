import type { ComponentChildren, VNode } from 'preact';
import { appIcon, avatar } from '../avatar.js';
import { el } from '../el.js';
import { githubMarkdown } from '../text/markdown.js';
import type { Post } from './shapes.js';

const REACTIONS: Record<string, string> = {
  '+1': '👍',
  '-1': '👎',
  laugh: '😄',
  confused: '😕',
  heart: '❤️',
  hooray: '🎉',
  rocket: '🚀',
  eyes: '👀',
};

export const byline = (user: string, ...rest: ComponentChildren[]): VNode =>
  el('header', user === 'adjutant[bot]' ? appIcon() : avatar(user), el('strong', user), rest);

export const post = ({ id, user, body, reactions = [] }: Post, ...beside: ComponentChildren[]): VNode =>
  el(
    'article.post',
    { key: id, 'aria-label': `Comment by ${user}` },
    byline(user, beside),
    body ? githubMarkdown(body) : el('p.markdown.muted', 'No description.'),
    reactions.length > 0 &&
      el(
        'div.reactions',
        reactions.map((name) => el('span', { title: name }, REACTIONS[name])),
      ),
  );
