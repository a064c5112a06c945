import { h, type ComponentChildren, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Submitted } from '../../slack/control/views.js';
import type { View } from '../../slack/views.js';
import { blocks } from '../blocks/blocks.js';
import { act } from '../control.js';
import { Dialog } from '../dialog.js';
import { el } from '../el.js';
import { useScene } from '../scene.js';

export function Home({ view }: { view?: View }): VNode {
  const { app, user } = useScene();
  useEffect(() => void act('/slack/home/open', { user }), [user]);
  const click = (choice: object): Promise<unknown> => act('/slack/home/clicks', { user, ...choice });
  return el(
    'section.pane',
    { 'aria-label': 'App Home' },
    el('header', el('h1', 'App Home')),
    el(
      'div.scroller',
      view ? el('div.sheet', blocks(view.blocks, { click })) : el('p.empty', `${app.name} has put nothing here yet.`),
    ),
  );
}

export function Modal({ view }: { view: View }): ComponentChildren {
  const { user } = useScene();
  const [errors, setErrors] = useState<Submitted['errors']>(undefined);
  if (view.type !== 'modal') return null;
  const click = (choice: object): Promise<unknown> => act('/slack/modal/clicks', { user, ...choice });
  const onSubmit = (form: FormData): void => {
    const inputs = view.blocks.filter(({ type }) => type === 'input');
    const values = Object.fromEntries(inputs.map(({ block_id }) => [block_id, form.getAll(block_id)]));
    void act<Submitted>('/slack/modal/submit', { user, values }).then((answer) => setErrors(answer?.errors));
  };
  return h(
    Dialog,
    {
      title: view.title.text,
      cancel: view.close?.text ?? 'Close',
      submit: view.submit && { label: view.submit.text },
      onCancel: () => void act('/slack/modal/close', { user }),
      onSubmit,
    },
    blocks(view.blocks, { click, errors }),
  );
}
