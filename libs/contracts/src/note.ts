import { z } from 'zod';
import { Id, TextRef, Time } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';

export const NOTE_LIMITS = { notes: 200, characters: 20_000, name: 80 } as const;

export const NoteName = z
  .string()
  .trim()
  .min(1)
  .max(NOTE_LIMITS.name)
  .regex(/^[^\p{Cc}\u2028\u2029]*$/u, 'must be one line');

/** A note's name is words too, so the log knows a note by a hash, and `text` holds its name and body. */
const version = z.object({ noteId: Id, owner: Id, text: TextRef, at: Time });
const removal = z.object({ noteId: Id });

/** A notebook holds one bot's notes, under the bot's id. `basedOn` is the version replaced, and 0 for a new note. */
export class RecordNote extends command(
  'notebook.record-note',
  version.extend({ basedOn: z.number(), characters: z.number() }),
) {}
export class RemoveNote extends command('notebook.remove-note', removal) {}

export const NoteWritten = event(
  'notebook.note-written',
  version.extend({ version: z.number(), replaces: TextRef.optional() }),
);
export const NotebookEvent = z.discriminatedUnion('type', [
  NoteWritten,
  event('notebook.note-deleted', removal.extend({ text: TextRef })),
]);
export type NotebookEvent = z.infer<typeof NotebookEvent>;

export const Note = z.object({ name: z.string(), body: z.string(), version: z.number(), at: Time });
export type Note = z.infer<typeof Note>;
export const NoteSummary = Note.omit({ body: true }).extend({ opening: z.string(), characters: z.number() });
export type NoteSummary = z.infer<typeof NoteSummary>;

/** What follows is refused unless `by` owns the bot. */
const notebook = z.object({ botId: Id, by: Id });
const note = notebook.extend({ name: NoteName });
/** The same `changeId` changes a note once. */
const change = note.extend({ changeId: Id });
const saved = z.object({ version: z.number() });

/** Replacing a note takes the version that was read, so that nobody's words are overwritten unseen. */
export class WriteNote extends action(
  'notebook.write',
  change.extend({ body: z.string(), basedOn: z.number().int().min(0).default(0) }),
  saved,
) {}
export class AppendToNote extends action('notebook.append', change.extend({ text: z.string() }), saved) {}
export class DeleteNote extends action('notebook.delete', change, Nothing) {}
export class ReadNote extends query('notebook.read', note, Note) {}
/** The latest changed first. */
export class ListNotes extends query(
  'notebook.list',
  notebook.extend({ skip: z.number().int().min(0).default(0), take: z.number().int().min(1) }),
  z.object({ notes: z.array(NoteSummary), total: z.number() }),
) {}
