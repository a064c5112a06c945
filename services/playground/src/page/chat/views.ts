import { h, type ComponentChildren, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Submitted } from '../../slack/control/views.js';
import type { View } from '../../slack/views.js';
import { blocks } from '../blocks/blocks.js';
import { act } from '../control.js';
import { Dialog } from '../dialog.js';
import { el } from '../el.js';
import { useScene } from '../scene.js';
import { upload } from './files.js';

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
  const submit = async (form: FormData): Promise<void> => {
    const values: Record<string, unknown> = {};
    for (const block of view.blocks) {
      if (block.type !== 'input') continue;
      const given = form.getAll(block.block_id);
      // A file input that was left empty still gives one file, with no name.
      const files = given.filter((one): one is File => one instanceof File && one.name !== '');
      values[block.block_id] = block.element.type === 'file_input' ? await upload(user, files) : given;
      if (!values[block.block_id]) return;
    }
    setErrors((await act<Submitted>('/slack/modal/submit', { user, values }))?.errors);
  };
  return h(
    Dialog,
    {
      title: view.title.text,
      cancel: view.close?.text ?? 'Close',
      submit: view.submit && { label: view.submit.text },
      onCancel: () => void act('/slack/modal/close', { user }),
      onSubmit: (form) => void submit(form),
    },
    blocks(view.blocks, { click, errors }),
  );
}
