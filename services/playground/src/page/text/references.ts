import { h, type ComponentChildren } from 'preact';
import { el } from '../el.js';
import { chatLink, destinationOf } from '../route.js';
import { nameOf, useScene } from '../scene.js';

export function link(url: string, label: ComponentChildren): ComponentChildren {
  const href = destinationOf(url);
  if (!href) return label;
  return el('a', href.startsWith('#') ? { href } : { href, target: '_blank', rel: 'noreferrer' }, label);
}

function Mention({ token }: { token: string }): ComponentChildren {
  const scene = useScene();
  const [target = '', label] = token.slice(1).split('|');
  if (token.startsWith('#')) return el('a.mention', { href: chatLink(target) }, `#${target}`);
  if (token.startsWith('@'))
    return el('span.mention', { class: target === scene.user && 'me' }, `@${nameOf(scene, target)}`);
  if (target.startsWith('date^')) return label;
  return el('span.mention.me', label ?? `@${target}`);
}

/** What stands between the angle brackets: `@ada`, `#shop|shop` or `!here`. */
export const mention = (token: string): ComponentChildren => h(Mention, { token });
