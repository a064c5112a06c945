import type { Button, KnownBlock, ModalView } from '@slack/types';
import { NOTE_LIMITS, type Note, type NoteSummary } from '#contracts';
import { button, buttons, context, plainSections, section } from './blocks.js';
import { LIMITS } from './limits.js';
import { chunks, counted, escaped, oneLine } from './text.js';
import { confirmed, plain } from './workspaces.js';

export const NOTE_ACTIONS = {
  list: 'note.list',
  listBack: 'note.list-back',
  open: 'note.open',
  add: 'note.add',
  edit: 'note.edit',
  save: 'note.save',
  delete: 'note.delete',
} as const;

export const NOTES_A_PAGE = 15;

/** What a button or form is about: a page of one bot's notes, and perhaps a version of one of them. */
export interface NotePlace {
  botId: string;
  page: number;
  name?: string;
  version?: number;
}

type Modal = Omit<ModalView, 'blocks'> & { blocks: KnownBlock[] };

const at = (place: NotePlace): { value: string } => ({ value: JSON.stringify(place) });
const nameOf = ({ name }: { name: string }): string => `*${escaped(oneLine(name), 500)}*`;

export const notesButton = ({ id }: { id: string }): Button =>
  button('Notes', NOTE_ACTIONS.list, at({ botId: id, page: 0 }));

const modal = (title: string, blocks: KnownBlock[]): Modal => ({
  type: 'modal',
  title: plain(title),
  close: plain('Close'),
  blocks,
});

export function notesModal(
  bot: { id: string; name: string },
  page: number,
  notes: NoteSummary[],
  total: number,
): Modal {
  const place = { botId: bot.id, page };
  const pages = Math.ceil(total / NOTES_A_PAGE);
  const row = (note: NoteSummary): KnownBlock =>
    ({
      ...section(`${nameOf(note)}\n${escaped(oneLine(note.opening), 700)}`),
      accessory: button('Open', NOTE_ACTIONS.open, at({ ...place, name: note.name })),
    }) as KnownBlock;
  return modal('Notes', [
    section(`${nameOf(bot)} keeps ${total ? counted(total, 'note') : 'no notes yet'}.`),
    context(
      'It uses them in all your direct messages with it, and never in a channel. Ask it to remember something, or add a note here.',
    ),
    ...notes.map(row),
    ...(pages > 1 ? [context(`Page ${page + 1} of ${pages}`)] : []),
    buttons(
      ...(page > 0 ? [button('Previous', NOTE_ACTIONS.listBack, at({ ...place, page: page - 1 }))] : []),
      ...(page < pages - 1 ? [button('Next', NOTE_ACTIONS.list, at({ ...place, page: page + 1 }))] : []),
      button('Add a note', NOTE_ACTIONS.add, at(place)),
    ),
  ]);
}

export function noteModal({ botId, page }: NotePlace, note: Note): Modal {
  const it = at({ botId, page, name: note.name });
  return modal('Note', [
    section(nameOf(note)),
    ...plainSections(note.body),
    buttons(
      button('Edit', NOTE_ACTIONS.edit, it),
      button('Delete', NOTE_ACTIONS.delete, { ...it, ...confirmed('Delete', 'The note cannot be brought back.') }),
      button('All notes', NOTE_ACTIONS.list, at({ botId, page })),
    ),
  ]);
}

/** A field holds 3,000 characters, so a long note is edited in parts, each with room to grow. */
export const partsOf = (body: string): string[] => (body ? chunks(body, 2400) : ['']);
export const partId = (index: number): string => `text-${index}`;

const NAME_FIELD: KnownBlock = {
  type: 'input',
  block_id: 'name',
  label: plain('Name'),
  element: { type: 'plain_text_input', action_id: 'name', max_length: NOTE_LIMITS.name },
};

/** Without a note, it makes one. */
export function noteForm({ botId, page }: NotePlace, note?: Note): Modal {
  const parts = partsOf(note?.body ?? '');
  const field = (part: string, index: number): KnownBlock => ({
    type: 'input',
    block_id: partId(index),
    optional: parts.length > 1,
    label: plain(parts.length > 1 ? `Part ${index + 1} of ${parts.length}` : 'Text'),
    element: {
      type: 'plain_text_input',
      action_id: 'text',
      multiline: true,
      max_length: LIMITS.section,
      ...(part && { initial_value: part }),
    },
  });
  return {
    ...modal(note ? 'Edit a note' : 'Add a note', [note ? section(nameOf(note)) : NAME_FIELD, ...parts.map(field)]),
    callback_id: NOTE_ACTIONS.save,
    private_metadata: at({ botId, page, name: note?.name, version: note?.version }).value,
    submit: plain('Save'),
    close: plain('Cancel'),
  };
}

/** A form's values come trimmed, so each part gets back the space that was around it. */
export const bodyFrom = (before: string, values: Record<string, string | undefined>): string =>
  partsOf(before)
    .map((part, index) => {
      const typed = values[partId(index)] ?? '';
      if (typed === part.trim()) return part;
      return typed && part.slice(0, part.length - part.trimStart().length) + typed + part.slice(part.trimEnd().length);
    })
    .join('');
