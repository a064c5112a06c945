import type { VNode } from 'preact';
import { el } from './el.js';
import { emojiFor } from './text/emoji.js';

const TINTS = 4;

export const appIcon = (): VNode => el('img.avatar', { src: '/assets/icon.svg', alt: '' });

export function avatar(name: string, icon?: string): VNode {
  const tint = name.toLowerCase().charCodeAt(0) % TINTS;
  const emoji = icon && emojiFor(icon.replaceAll(':', ''));
  const face = emoji ?? [...name][0]?.toUpperCase();
  return el('span.avatar', { class: emoji ? 'emoji' : `tint-${tint}`, 'aria-hidden': true }, face);
}
