import { h, type ComponentChild } from 'preact';
import type { Piece } from '../../context/messages.js';

export function draw(piece: Piece): ComponentChild {
  if (typeof piece === 'string') return piece;
  const { tag, href, start, children } = piece;
  const outward = href && !href.startsWith('#') && { target: '_blank', rel: 'noopener noreferrer' };
  return h(tag, { href, start, ...outward }, ...children.map(draw));
}
