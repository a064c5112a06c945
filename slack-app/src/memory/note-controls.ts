import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { DeleteNote, FindBot, Id, ListNotes, NoteName, ReadNote, Refusal, WriteNote } from '#contracts';
import type { Note } from '#contracts';
import type { Context } from '#eventing';
import { bodyFrom, NOTE_ACTIONS, noteForm, noteModal, NOTES_A_PAGE, notesModal, partId } from '../cards/notes.js';
import type { NotePlace } from '../cards/notes.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';

const CHANGED =
  'This note changed while you were editing it. Copy what you typed, close this, and open the note again.';

const Place = z.object({
  botId: Id,
  page: z.number().int().min(0),
  name: z.string().optional(),
  version: z.number().optional(),
});

function placeIn(value: string): NotePlace {
  try {
    return Place.parse(JSON.parse(value));
  } catch {
    throw new Refusal('invalid', 'This is out of date. Close it and open it again.');
  }
}

const read = (by: string, { botId, name = '' }: NotePlace, { send }: Context): Promise<Note> =>
  send(new ReadNote({ botId, by, name }));

/** The nearest page that exists, since the list can shrink between two presses. */
async function list(by: string, { botId, page }: NotePlace, context: Context): Promise<ModalView> {
  const { notes, total } = await context.send(
    new ListNotes({ botId, by, skip: page * NOTES_A_PAGE, take: NOTES_A_PAGE }),
  );
  const last = Math.max(0, Math.ceil(total / NOTES_A_PAGE) - 1);
  if (page > last) return list(by, { botId, page: last }, context);
  const name = (await context.send(new FindBot({ id: botId })))?.name ?? '';
  return notesModal({ id: botId, name }, page, notes, total);
}

async function save({ user: by, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const place = placeIn(metadata);
  const before = place.name === undefined ? undefined : await read(by, place, context);
  if (before?.version !== place.version) throw new FieldError(partId(0), CHANGED);
  const name = before?.name ?? NoteName.safeParse(values.name).data;
  if (!name) throw new FieldError('name', 'Give it a name of one line.');
  const body = bodyFrom(before?.body ?? '', values);
  if (!body.trim()) throw new FieldError(partId(0), 'A note needs some text.');
  const change = { botId: place.botId, by, name, body, basedOn: place.version, changeId: randomUUID() };
  await context.send(new WriteNote(change)).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    if (error.code !== 'note-changed') throw new FieldError(partId(0), error.message);
    throw before
      ? new FieldError(partId(0), CHANGED)
      : new FieldError('name', 'There is already a note with that name.');
  });
  return noteModal(place, await read(by, { ...place, name }, context));
}

const about =
  (handle: (user: string, place: NotePlace, context: Context) => Promise<ModalView>) =>
  async ({ user, value }: Press, context: Context): Promise<ModalView> =>
    handle(user, placeIn(value), context);

/** The service that keeps the notes checks whose bot it is. */
export const noteControls: Controls = {
  buttons: {
    [NOTE_ACTIONS.list]: about(list),
    [NOTE_ACTIONS.listBack]: about(list),
    [NOTE_ACTIONS.add]: about((_user, place) => Promise.resolve(noteForm(place))),
    [NOTE_ACTIONS.open]: about(async (user, place, context) => noteModal(place, await read(user, place, context))),
    [NOTE_ACTIONS.edit]: about(async (user, place, context) => noteForm(place, await read(user, place, context))),
    [NOTE_ACTIONS.delete]: about(async (by, place, context) => {
      await context.send(new DeleteNote({ botId: place.botId, by, name: place.name ?? '', changeId: randomUUID() }));
      return list(by, place, context);
    }),
  },
  forms: { [NOTE_ACTIONS.save]: save },
};
