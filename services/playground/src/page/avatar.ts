import type { VNode } from 'preact';
import { el } from './el.js';
import { emojiFor } from './text/emoji.js';

const TINTS = 4;

export const appIcon = (): VNode => el('img.avatar', { src: '/assets/icon.svg', alt: '' });

/** The initial shows for as long as the image does not. */
export const pictureAvatar = (name: string, src: string): VNode =>
  el(
    'span.avatar.picture',
    { 'aria-hidden': true },
    avatar(name),
    el('img.avatar', {
      key: src,
      src,
      alt: '',
      onError: ({ target }: Event) => ((target as HTMLElement).hidden = true),
    }),
  );

export function avatar(name: string, icon?: string): VNode {
  const tint = name.toLowerCase().charCodeAt(0) % TINTS;
  const emoji = icon && emojiFor(icon.replaceAll(':', ''));
  const face = emoji ?? [...name][0]?.toUpperCase();
  return el('span.avatar', { class: emoji ? 'emoji' : `tint-${tint}`, 'aria-hidden': true }, face);
}
