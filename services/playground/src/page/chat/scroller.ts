import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { el } from '../el.js';

const NEAR_END_PX = 40;

interface Props {
  /** The reader's own latest message. Sending another takes them to the end. */
  lastSent?: string;
  children?: ComponentChildren;
}

/** Follows new content while the reader is at the end, and stays put once they scroll back. */
export function Scroller({ lastSent, children }: Props): VNode {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => void ref.current?.scrollTo(0, ref.current.scrollHeight), [lastSent]);
  useLayoutEffect(() => {
    const node = ref.current;
    if (!node?.firstElementChild) return undefined;
    let hiddenHeight = 0;
    // Judged against the size before the change, since a scroll event may arrive after it.
    const observer = new ResizeObserver(() => {
      const wasAtEnd = node.scrollTop >= hiddenHeight - NEAR_END_PX;
      hiddenHeight = node.scrollHeight - node.clientHeight;
      if (wasAtEnd) node.scrollTop = hiddenHeight;
    });
    observer.observe(node);
    observer.observe(node.firstElementChild);
    return () => observer.disconnect();
  }, []);
  return el('div.scroller', { ref, role: 'log' }, el('div', children));
}
