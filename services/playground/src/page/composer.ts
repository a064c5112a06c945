import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { attachControls, fileHandlers } from './attaching.js';
import { el } from './el.js';

const drafts = new Map<string, string>();
const attached = new Map<string, File[]>();

interface Props {
  /** Names the draft, which is kept while the person looks elsewhere. */
  draft: string;
  label: string;
  placeholder: string;
  action: string;
  /** In chat, Enter sends. On GitHub it starts a line. */
  enterSends?: boolean;
  takesFiles?: boolean;
  /** Resolves to something truthy once the text is stored. */
  send(text: string, files: File[]): Promise<unknown>;
}

export function Composer({ draft, label, placeholder, action, enterSends, takesFiles, send }: Props): VNode {
  const [, redraw] = useState({});
  const text = drafts.get(draft) ?? '';
  const write = (value: string): void => {
    drafts.set(draft, value);
    redraw({});
  };
  const files = attached.get(draft) ?? [];
  const attach = (chosen: File[]): void => {
    attached.set(draft, chosen);
    redraw({});
  };
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    const [sent, sentFiles] = [drafts.get(draft)?.trim() ?? '', attached.get(draft) ?? []];
    if (!sent && !sentFiles.length) return;
    write('');
    attach([]);
    if (await send(sent, sentFiles)) return;
    write([sent, drafts.get(draft)].filter(Boolean).join('\n'));
    attach([...sentFiles, ...(attached.get(draft) ?? [])]);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const sends = enterSends ? !event.shiftKey : event.ctrlKey || event.metaKey;
    if (event.key === 'Enter' && sends && !event.isComposing) void submit(event);
  };
  const onInput = (event: Event): void => write((event.target as HTMLTextAreaElement).value);
  return el(
    'form.composer',
    { onSubmit: submit, ...(takesFiles && fileHandlers(files, attach)) },
    takesFiles && attachControls(files, attach),
    el('textarea', { 'aria-label': label, placeholder, rows: 1, value: text, onInput, onKeyDown }),
    el('button.button.accent', { type: 'submit', disabled: !text.trim() && !files.length }, action),
  );
}
