import { NOTE_LIMITS, Refusal, type NotebookEvent, type RecordNote, type RemoveNote } from '#contracts';
import type { Decider } from '#eventing';

export interface Entry {
  noteId: string;
  text: string;
  version: number;
  at: string;
}

export interface Notebook {
  /** The latest changed first. */
  entries: Entry[];
  /** Versions count across the notebook, so a note that is deleted and made again never repeats one. */
  lastVersion: number;
}

const EMPTY: Notebook = { entries: [], lastVersion: 0 };

export const entryOf = (state: Notebook | undefined, noteId: string): Entry | undefined =>
  state?.entries.find((entry) => entry.noteId === noteId);

export const unknownNote = (): Refusal => new Refusal('unknown-note', 'There is no note with that name.');

function conflict(basedOn: number, current: Entry | undefined): string {
  if (!current) return 'That note has been deleted since it was read.';
  return basedOn
    ? 'That note has changed since it was read. Read it again, and make the change to what it says now.'
    : 'There is already a note with that name. Read it before replacing it, or choose another name.';
}

function record({ entries, lastVersion }: Notebook, data: RecordNote['data']): NotebookEvent {
  const { basedOn, characters, ...written } = data;
  const current = entries.find(({ noteId }) => noteId === data.noteId);
  if (basedOn !== (current?.version ?? 0)) throw new Refusal('note-changed', conflict(basedOn, current));
  if (characters > NOTE_LIMITS.characters) {
    const sizes = `The note would have ${characters} characters, and the limit is ${NOTE_LIMITS.characters}.`;
    throw new Refusal('too-long', `${sizes} Shorten it, or start another.`);
  }
  if (!current && entries.length >= NOTE_LIMITS.notes) {
    throw new Refusal('too-many-notes', `A bot can keep ${NOTE_LIMITS.notes} notes. Merge or delete some first.`);
  }
  return { type: 'notebook.note-written', data: { ...written, version: lastVersion + 1, replaces: current?.text } };
}

export const notebook: Decider<Notebook, RecordNote | RemoveNote, NotebookEvent> = {
  name: 'notebook',
  snapshotShape: 1,

  decide(state = EMPTY, { type, data }) {
    if (type === 'notebook.record-note') return [record(state, data)];
    const entry = entryOf(state, data.noteId);
    if (!entry) throw unknownNote();
    return [{ type: 'notebook.note-deleted', data: { ...data, text: entry.text } }];
  },

  evolve(state = EMPTY, { type, data }) {
    const others = state.entries.filter(({ noteId }) => noteId !== data.noteId);
    if (type === 'notebook.note-deleted') return { ...state, entries: others };
    const { noteId, text, version, at } = data;
    return { entries: [{ noteId, text, version, at }, ...others], lastVersion: version };
  },
};
