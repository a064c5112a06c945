import type RFB from '@novnc/novnc';
import { h, type ComponentChild } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { box, button } from '../shell/parts.js';
import { KEYS, keysBetween } from './keys.js';

const MAX_PASTE_BYTES = 1_000_000;
/** A phone reports no backspace in an empty field, so this one never is. */
const FILLER = ' '.repeat(100);
const EXTRA_KEYS = [
  ['Esc', 'Escape'],
  ['Tab', 'Tab'],
  ['←', 'ArrowLeft'],
  ['↑', 'ArrowUp'],
  ['↓', 'ArrowDown'],
  ['→', 'ArrowRight'],
] as const;

/** What is typed here may be a password, which no spelling service or dictionary should get. */
const PRIVATE_FIELD = { autocomplete: 'off', autocapitalize: 'off', autocorrect: false, spellcheck: false };

function chord(rfb: RFB, held: number, keysym: number): void {
  rfb.sendKey(held, null, true);
  rfb.sendKey(keysym, null);
  rfb.sendKey(held, null, false);
}

/** Brings up the device's own keyboard, under a row of the keys that it lacks. */
export function Keyboard({ rfb }: { rfb: RFB }): ComponentChild {
  const field = useRef<HTMLTextAreaElement | null>(null);
  const typed = useRef(FILLER);
  const [control, setControl] = useState(false);

  function reset(): void {
    if (!field.current) return;
    field.current.value = typed.current = FILLER;
    field.current.focus({ preventScroll: true });
    field.current.setSelectionRange(FILLER.length, FILLER.length);
  }
  useLayoutEffect(reset, []);

  function press(keysym: number): void {
    if (control) chord(rfb, KEYS.Control, keysym);
    else rfb.sendKey(keysym, null);
    setControl(false);
  }

  function onInput({ isComposing }: InputEvent): void {
    const value = field.current?.value ?? '';
    keysBetween(typed.current, value).forEach(press);
    typed.current = value;
    if (!isComposing || control) reset();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const name = EXTRA_KEYS.find(([, key]) => key === event.key)?.[1];
    if (!name || event.isComposing) return;
    event.preventDefault();
    press(KEYS[name]);
  }

  const key = (label: string, act: () => void, more: object): ComponentChild =>
    button(label, () => [act(), reset()], { onMouseDown: (event: Event) => event.preventDefault(), ...more });
  return box(
    'div',
    'keys',
    h('textarea', { ref: field, 'aria-label': 'Type on the screen', onInput, onKeyDown, ...PRIVATE_FIELD } as object),
    key('Ctrl', () => setControl(!control), { 'aria-pressed': control }),
    EXTRA_KEYS.map(([label, name]) => key(label, () => press(KEYS[name]), { 'aria-label': name })),
  );
}

/** A field that the person pastes into, since a page may not read the clipboard everywhere. */
export function PasteDialog({ rfb, onClose }: { rfb: RFB; onClose(): void }): ComponentChild {
  const dialog = useRef<HTMLDialogElement | null>(null);
  const [text, setText] = useState('');
  const isTooLong = new Blob([text]).size > MAX_PASTE_BYTES;
  useLayoutEffect(() => dialog.current?.showModal(), []);

  function paste(): void {
    rfb.clipboardPasteFrom(text);
    // Unlike Ctrl+V, this pastes in a terminal too.
    chord(rfb, KEYS.Shift, KEYS.Insert);
    dialog.current?.close();
  }

  const onInput = ({ currentTarget }: Event): void => setText((currentTarget as HTMLTextAreaElement).value);
  return h(
    'dialog',
    { ref: dialog, onClose, 'aria-label': 'Paste' },
    box('h2', '', 'Paste on the screen'),
    box('p', '', isTooLong ? 'That is over 1 MB, which is too much to paste.' : 'It goes where the cursor is.'),
    h('textarea', { rows: 4, 'aria-label': 'Text to paste', onInput, ...PRIVATE_FIELD } as object),
    box(
      'footer',
      '',
      button('Cancel', () => dialog.current?.close()),
      button('Paste', paste, { class: 'primary', disabled: !text || isTooLong }),
    ),
  );
}
