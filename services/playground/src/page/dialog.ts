import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { el } from './el.js';

interface Props {
  title: string;
  cancel: string;
  submit?: { label: string; style?: string };
  onCancel(): void;
  onSubmit(form: FormData): void;
  children?: ComponentChildren;
}

export function Dialog({ title, cancel, submit, onCancel, onSubmit, children }: Props): VNode {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  // A confirmation can sit inside a modal, whose form must not hear it.
  const own = (handle: (event: Event) => void) => (event: Event) => {
    event.preventDefault();
    event.stopPropagation();
    handle(event);
  };
  return el(
    'dialog',
    { ref, 'aria-label': title, onCancel: own(onCancel) },
    el(
      'form',
      { onSubmit: own(({ target }) => onSubmit(new FormData(target as HTMLFormElement))) },
      el('h2', title),
      el('div.dialog-body', children),
      el(
        'footer',
        el('button.button', { type: 'button', onClick: onCancel }, cancel),
        submit && el('button.button', { type: 'submit', class: submit.style ?? 'primary' }, submit.label),
      ),
    ),
  );
}
