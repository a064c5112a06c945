import { h, type ComponentChildren, type VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Dialog } from '../dialog.js';
import { el } from '../el.js';

export const field = (
  label: string,
  tag: string,
  attributes: Record<string, unknown>,
  ...children: ComponentChildren[]
): VNode => el('label.input.labelled', el('strong', label), el(tag, attributes, ...children));

export const choice = (label: string, name: string, options: [value: string, text: string][]): VNode =>
  field(
    label,
    'select',
    { name },
    options.map(([value, text]) => el('option', { value }, text)),
  );

/** Ignores presses while the last one is under way, so that a double click acts once. */
function useOnce<A extends unknown[]>(work: (...args: A) => unknown): (...args: A) => void {
  const isBusy = useRef(false);
  return (...args) => {
    if (isBusy.current) return;
    isBusy.current = true;
    void Promise.resolve(work(...args)).finally(() => (isBusy.current = false));
  };
}

function Action({ label, style, act }: { label: string; style?: string; act(): unknown }): VNode {
  const once = useOnce(act);
  return el('button.button', { class: style, onClick: ({ detail }: MouseEvent) => detail < 2 && once() }, label);
}

export const action = (label: string, act: () => unknown, style?: string): VNode =>
  h(Action, { key: label, label, act, style }) as VNode;

interface Form {
  label: string;
  /** The dialog's title, and what the button is called when its label is only a sign. */
  title?: string;
  submit: string;
  style?: string;
  /** Resolves to something truthy once it has worked. Until then, what was typed stays. */
  send(values: Record<string, string>): unknown;
  children?: ComponentChildren;
}

function FormButton({ label, title, submit, style = 'button', send, children }: Form): ComponentChildren {
  const [isOpen, setOpen] = useState(false);
  const onSubmit = useOnce(async (form: FormData) => {
    if (await send(Object.fromEntries(form) as Record<string, string>)) setOpen(false);
  });
  return [
    el('button', { class: style, 'aria-label': title, onClick: () => setOpen(true) }, label),
    isOpen &&
      h(
        Dialog,
        {
          title: title ?? label,
          cancel: 'Cancel',
          submit: { label: submit },
          onCancel: () => setOpen(false),
          onSubmit,
        },
        children,
      ),
  ];
}

/** A button that opens a dialog with these fields. */
export const formButton = (form: Form, ...fields: ComponentChildren[]): VNode =>
  h(FormButton, { key: form.label, ...form }, fields) as VNode;
