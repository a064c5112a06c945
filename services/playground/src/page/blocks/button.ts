import { h, type ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Button } from '../../slack/block-kit/elements.js';
import { Dialog } from '../dialog.js';
import { el } from '../el.js';
import { destinationOf } from '../route.js';
import { plain, textObject } from './text-object.js';

export type Click = (choice: {
  button: string;
  value?: string;
  block_id: string;
  action_id: string;
}) => Promise<unknown>;

function visit(url: string): void {
  const destination = destinationOf(url);
  if (destination?.startsWith('#')) location.hash = destination;
  else if (destination) open(destination, '_blank', 'noreferrer');
}

export function BlockButton(props: { button: Button; block_id: string; click: Click }): ComponentChildren {
  const { text, value, action_id, url, style, confirm, accessibility_label } = props.button;
  // The click is fixed when the question is asked, so an edit of the card cannot change what is confirmed.
  const [asked, setAsked] = useState<{ question: NonNullable<typeof confirm>; run(): void } | undefined>(undefined);
  const [busy, setBusy] = useState(false);
  const run = (): void => {
    setAsked(undefined);
    setBusy(true);
    if (url) visit(url);
    void props.click({ button: text.text, value, block_id: props.block_id, action_id }).then(() => setBusy(false));
  };
  const onClick = confirm ? () => setAsked({ question: confirm, run }) : run;
  const attributes = { type: 'button', class: style, 'aria-label': accessibility_label, 'aria-busy': busy, onClick };
  return [
    el('button.button', attributes, plain(text)),
    asked &&
      h(
        Dialog,
        {
          title: asked.question.title?.text ?? 'Are you sure?',
          cancel: asked.question.deny?.text ?? 'Cancel',
          submit: { label: asked.question.confirm?.text ?? 'Okay', style: asked.question.style },
          onCancel: () => setAsked(undefined),
          onSubmit: asked.run,
        },
        textObject(asked.question.text),
      ),
  ];
}
