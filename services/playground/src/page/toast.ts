import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { el } from './el.js';

const SHOWN_MS = 10_000;

let show: ((notice: { text: string }) => void) | undefined;

export const toast = (text: string): void => show?.({ text });

export function Toast(): VNode | null {
  const [notice, setNotice] = useState<{ text: string } | undefined>(undefined);
  show = setNotice;
  const dismiss = (): void => setNotice(undefined);
  useEffect(() => {
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [notice]);
  if (!notice) return null;
  // A popover, so that it shows above an open modal.
  const ref = (node: HTMLElement | null): void => void node?.togglePopover(true);
  return el(
    'div.toast',
    { role: 'alert', popover: 'manual', ref },
    el('span', notice.text),
    el('button.icon', { 'aria-label': 'Dismiss', onClick: dismiss }, '✕'),
  );
}
