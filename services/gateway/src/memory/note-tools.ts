import { z } from 'zod';
import { AppendToNote, DeleteNote, fenceUntrusted, isPrivate, ListNotes, NOTE_LIMITS, NoteName } from '#contracts';
import { ReadNote, WriteNote, type NoteSummary, type Turn } from '#contracts';
import { agentOf, tool } from '../tools/tool.js';

const LIST_SIZE = 50;

const name = z.string().pipe(NoteName).describe(`The note's name: one line of up to ${NOTE_LIMITS.name} characters.`);

export const notebookOf = (turn: Turn): { botId: string; by: string } => ({
  botId: agentOf(turn, 'bot').botId,
  by: turn.requester,
});

export const indexOf = (notes: NoteSummary[]): string =>
  fenceUntrusted(
    'your notes',
    notes.map((note) => `- ${JSON.stringify(note.name)} (${note.at.slice(0, 10)}): ${note.opening}`).join('\n'),
  );

const listNotes = tool({
  name: 'list_notes',
  readOnly: true,
  offeredTo: isPrivate,
  description: `List your notes with their first words, ${LIST_SIZE} at a time, the latest changed first.`,
  input: z.object({ skip: z.number().int().min(0).default(0) }),
  async run({ skip }, { turn, send }) {
    const { notes, total } = await send(new ListNotes({ ...notebookOf(turn), skip, take: LIST_SIZE }));
    return notes.length
      ? `Notes ${skip + 1} to ${skip + notes.length} of ${total}:\n${indexOf(notes)}`
      : `You have ${total} notes.`;
  },
});

const readNote = tool({
  name: 'read_note',
  readOnly: true,
  offeredTo: isPrivate,
  description: 'Read one of your notes, and learn its version.',
  input: z.object({ name }),
  async run(input, { turn, send }) {
    const { version, at, body } = await send(new ReadNote({ ...notebookOf(turn), ...input }));
    return `Version ${version}, written ${at}:\n${fenceUntrusted('your note', body)}`;
  },
});

const writeNote = tool({
  name: 'write_note',
  offeredTo: isPrivate,
  description: `Make a note, or replace one that you have read. Up to ${NOTE_LIMITS.characters} characters of Markdown.`,
  input: z.object({
    name,
    text: z.string().min(1),
    version: z.number().int().min(0).optional().describe('To replace a note: the version that read_note gave.'),
  }),
  async run({ name, text: body, version: basedOn }, { turn, callId: changeId, send }) {
    const { version } = await send(new WriteNote({ ...notebookOf(turn), name, body, basedOn, changeId }));
    return `Saved as version ${version}.`;
  },
});

const appendToNote = tool({
  name: 'append_to_note',
  offeredTo: isPrivate,
  description: 'Add lines to the end of a note, making it if there is none. It needs no version.',
  input: z.object({ name, text: z.string().min(1) }),
  async run(input, { turn, callId: changeId, send }) {
    await send(new AppendToNote({ ...notebookOf(turn), ...input, changeId }));
    // Not the version: with it the agent could replace lines that it has never read.
    return 'Added.';
  },
});

const deleteNote = tool({
  name: 'delete_note',
  offeredTo: isPrivate,
  description: 'Delete one of your notes for good.',
  input: z.object({ name }),
  async run(input, { turn, callId: changeId, send }) {
    await send(new DeleteNote({ ...notebookOf(turn), ...input, changeId }));
    return 'Deleted.';
  },
});

export const noteTools = [listNotes, readNote, writeNote, appendToNote, deleteNote];
