import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { el } from './el.js';

const drafts = new Map<string, string>();

interface Props {
  /** Names the draft, which is kept while the person looks elsewhere. */
  draft: string;
  label: string;
  placeholder: string;
  action: string;
  /** In chat, Enter sends. On GitHub it starts a line. */
  enterSends?: boolean;
  /** Resolves to something truthy once the text is stored. */
  send(text: string): Promise<unknown>;
}

export function Composer({ draft, label, placeholder, action, enterSends, send }: Props): VNode {
  const [, redraw] = useState({});
  const text = drafts.get(draft) ?? '';
  const write = (value: string): void => {
    drafts.set(draft, value);
    redraw({});
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const sent = drafts.get(draft)?.trim();
    if (!sent) return;
    write('');
    if (!(await send(sent))) write([sent, drafts.get(draft)].filter(Boolean).join('\n'));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const sends = enterSends ? !event.shiftKey : event.ctrlKey || event.metaKey;
    if (event.key === 'Enter' && sends && !event.isComposing) void submit(event);
  };
  const onInput = (event: Event): void => write((event.target as HTMLTextAreaElement).value);
  return el(
    'form.composer',
    { onSubmit: submit },
    el('textarea', { 'aria-label': label, placeholder, rows: 1, value: text, onInput, onKeyDown }),
    el('button.button.accent', { type: 'submit', disabled: !text.trim() }, action),
  );
}
