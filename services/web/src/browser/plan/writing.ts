import { createContext, h, type ComponentChild } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { box, button } from '../shell/parts.js';

const MAX_CHARS = 3000;

export const Line = createContext<{ isOpen: boolean; send(order: object): void }>({
  isOpen: false,
  send: () => undefined,
});

/** What has been typed and not yet stored. It outlasts its panel, a refusal and a lost connection. */
const drafts = new Map<string, { id: string; text: string }>();

export function forgetDraft(id: string): void {
  for (const [key, draft] of drafts) if (draft.id === id) drafts.delete(key);
}

/** `randomUUID` is missing over plain http. */
const newId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

export function Composer({ order, label, action }: { order: object; label: string; action: string }): ComponentChild {
  const { isOpen, send } = useContext(Line);
  const [, redraw] = useState({});
  const key = JSON.stringify(order);
  const draft = drafts.get(key);
  const length = draft?.text.trim().length ?? 0;
  const canSend = isOpen && length > 0 && length <= MAX_CHARS;

  const submit = (): void => void (canSend && send({ ...order, ...draft }));
  function onInput({ target }: Event): void {
    drafts.set(key, { id: newId(), text: (target as HTMLTextAreaElement).value });
    redraw({});
  }
  function onKeyDown({ key: pressed, ctrlKey, metaKey }: KeyboardEvent): void {
    if (pressed === 'Enter' && (ctrlKey || metaKey)) submit();
  }
  return box(
    'div',
    'composer',
    h('textarea', { rows: 2, placeholder: label, 'aria-label': label, value: draft?.text ?? '', onInput, onKeyDown }),
    length > MAX_CHARS &&
      h('p', { class: 'trouble', role: 'alert' }, `That is ${length} characters, and the limit is ${MAX_CHARS}.`),
    button(action, submit, { disabled: !canSend }),
  );
}
