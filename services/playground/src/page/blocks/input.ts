import { h, type VNode } from 'preact';
import type { BlockOf } from '../../slack/block-kit/blocks.js';
import type { InputElement } from '../../slack/block-kit/elements.js';
import { el } from '../el.js';
import { useScene } from '../scene.js';
import { plain, textObject } from './text-object.js';

/** Like Slack's own, it lists guests and apps too. */
function PeoplePicker(props: { name: string; label: string; placeholder?: string; initial?: string }): VNode {
  const { app, people } = useScene();
  return el(
    'select',
    { name: props.name, 'aria-label': props.label },
    el('option', { value: '' }, props.placeholder ?? 'Choose…'),
    [...people, { id: app.user, name: app.name }].map(({ id, name }) =>
      el('option', { value: id, defaultSelected: id === props.initial }, name),
    ),
  );
}

type ConversationsSelect = Extract<InputElement, { type: 'conversations_select' }>;

function ChannelPicker({ element, name, label }: { element: ConversationsSelect; name: string; label: string }): VNode {
  const { filter, placeholder, initial_conversation } = element;
  const offered = useScene().channels.filter(({ user }) => filter?.include.includes(user ? 'im' : 'public') ?? true);
  return el(
    'select',
    { name, 'aria-label': label },
    el('option', { value: '' }, placeholder?.text ?? 'Choose…'),
    offered.map(({ id }) => el('option', { value: id, defaultSelected: id === initial_conversation }, `#${id}`)),
  );
}

// Only defaults are set, so the browser keeps what was typed through every update.
function field(element: InputElement, name: string, label: string): VNode {
  if (element.type === 'plain_text_input') {
    const { multiline, initial_value: defaultValue, placeholder } = element;
    return el(multiline ? 'textarea' : 'input', {
      name,
      'aria-label': label,
      defaultValue,
      placeholder: placeholder?.text,
    });
  }
  if (element.type === 'file_input') {
    const accept = element.filetypes?.map((type) => `.${type}`).join();
    return el('input', { type: 'file', name, 'aria-label': label, accept, multiple: element.max_files !== 1 });
  }
  if (element.type === 'datepicker') {
    return el('input', { type: 'date', name, 'aria-label': label, defaultValue: element.initial_date });
  }
  if (element.type === 'conversations_select') return h(ChannelPicker, { element, name, label }) as VNode;
  if (element.type === 'users_select') {
    return h(PeoplePicker, {
      name,
      label,
      placeholder: element.placeholder?.text,
      initial: element.initial_user,
    }) as VNode;
  }
  const initial = element.type === 'checkboxes' ? (element.initial_options ?? []) : [element.initial_option];
  const isInitial = (value: string): boolean => initial.some((option) => option?.value === value);
  if (element.type === 'static_select') {
    return el(
      'select',
      { name, 'aria-label': label },
      el('option', { value: '' }, element.placeholder?.text ?? 'Choose…'),
      element.options.map(({ value, text }) => el('option', { value, defaultSelected: isInitial(value) }, plain(text))),
    );
  }
  const type = element.type === 'checkboxes' ? 'checkbox' : 'radio';
  return el(
    'div',
    element.options.map(({ value, text, description }) =>
      el(
        'label.choice',
        el('input', { type, name, value, defaultChecked: isInitial(value) }),
        el('div', textObject(text), description && el('div.muted', textObject(description))),
      ),
    ),
  );
}

export const input = ({ block_id, label, hint, optional, element }: BlockOf<'input'>, error?: string): VNode =>
  el(
    'fieldset.input',
    { key: block_id },
    el('legend', plain(label), optional && el('span.muted', ' (optional)')),
    field(element, block_id, plain(label)),
    hint && el('p.muted', plain(hint)),
    error && el('p.error', { role: 'alert' }, error),
  );
