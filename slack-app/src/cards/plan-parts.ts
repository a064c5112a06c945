import type { InputBlock, KnownBlock, ModalView, PlainTextOption } from '@slack/types';
import { clip } from '#platform';
import { button, buttons, context, plainPassage, richText, type Card, type Passage, type Text } from './blocks.js';
import { inert, oneLine } from './text.js';
import { plain } from './workspaces.js';

export type Part = KnownBlock | Passage;
export type Modal = ModalView & { blocks: KnownBlock[] };

/** What a message can give to steps or changes, beside its other parts. */
export const ROOM = 7500;

export const blocksOf = (parts: Part[]): KnownBlock[] => parts.map((part) => ('type' in part ? part : richText(part)));

/** Slack may refuse a picture that it is still processing, so the next form has none. */
export function cardOf(text: string, parts: Part[]): Card<Text> {
  const words = parts.filter((part) => !('type' in part && part.type === 'image'));
  return [
    { text, blocks: blocksOf(parts) },
    ...(words.length < parts.length ? [{ text, blocks: blocksOf(words) }] : []),
    { text, blocks: words.flatMap((part) => ('type' in part ? [part] : plainPassage(part))) },
  ];
}

export const modalOf = (title: string, parts: Part[]): Modal => ({
  type: 'modal',
  title: plain(clip(title, 24)),
  close: plain('Close'),
  blocks: blocksOf(parts),
});

export const formOf = (title: string, submit: string, form: { id: string; about: string }, parts: Part[]): Modal => ({
  ...modalOf(title, parts),
  callback_id: form.id,
  private_metadata: form.about,
  submit: plain(submit),
  close: plain('Cancel'),
});

export const sizeOf = (passages: Passage[]): number =>
  passages
    .flatMap(({ heading = '', quote = '', lines = [] }) => [heading, quote, ...lines.flat().map(({ text }) => text)])
    .reduce((sum, text) => sum + text.length + 1, 0);

export const short = (text: string, max: number): string => clip(oneLine(text), max);

export const optionOf = (label: string, value: string): PlainTextOption => ({
  text: plain(inert(short(label, 75))),
  value,
});

export const inputOf = (id: string, label: string, element: InputBlock['element'], optional = false): InputBlock => ({
  type: 'input',
  block_id: id,
  label: plain(inert(oneLine(label))),
  optional,
  element,
});

export const remarkInput = (id: string, label: string, optional = false): InputBlock =>
  inputOf(id, label, { type: 'plain_text_input', action_id: 'text', multiline: true, max_length: 3000 }, optional);

export interface Paged<T> {
  items: T[];
  page: number;
  pages: number;
}

/** A page past the end gives the last. */
export function pageOf<T>(all: T[], wanted: number, size: number): Paged<T> {
  const pages = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(wanted, pages - 1);
  return { items: all.slice(page * size, (page + 1) * size), page, pages };
}

/** Two buttons in one block cannot share an action id. */
export const backOf = (action: string): string => `${action}.back`;

export function pager({ page, pages }: Paged<unknown>, action: string, about: string): KnownBlock[] {
  if (pages === 1) return [];
  return [
    context(`Page ${page + 1} of ${pages}`),
    buttons(
      ...(page ? [button('Previous', backOf(action), { value: `${about}:${page - 1}` })] : []),
      ...(page + 1 < pages ? [button('Next', action, { value: `${about}:${page + 1}` })] : []),
    ),
  ];
}
