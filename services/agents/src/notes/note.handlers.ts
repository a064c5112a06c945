import { randomUUID } from 'node:crypto';
import { AppendToNote, DeleteNote, FindBot, ListNotes, NoteWritten, ReadNote, RecordNote } from '#contracts';
import { Refusal, RemoveNote, WriteNote, type Note, type NoteSummary } from '#contracts';
import { handler, type Context } from '#eventing';
import { clip, KeyedQueue } from '#platform';
import { findNoteText, noteIdOf, type NoteText } from './note-text.js';
import { entryOf, notebook, unknownNote } from './notebook.js';

const MAX_LOST_RACES = 20;

/** Spares appends in one process from racing. Those in other processes are caught by the version. */
const appends = new KeyedQueue();

async function checkOwner({ botId, by }: { botId: string; by: string }, { send }: Context): Promise<void> {
  const bot = await send(new FindBot({ id: botId }));
  if (bot?.owner !== by || bot.deleted) throw new Refusal('unknown-bot', 'You have no such bot.');
}

async function findNote(botId: string, noteId: string, { store, texts }: Context): Promise<Note | undefined> {
  // A version's text goes when it is replaced, which can happen between the two reads.
  for (let tried: string | undefined; ;) {
    const entry = entryOf(await store.load(notebook, botId), noteId);
    if (!entry || entry.text === tried) return undefined;
    const text = await findNoteText((tried = entry.text), texts);
    if (text) return { ...text, version: entry.version, at: entry.at };
  }
}

type Change = NoteText & { botId: string; by: string; changeId: string; basedOn: number };

async function save(change: Change, { store, texts }: Context): Promise<{ version: number }> {
  const { botId, by: owner, changeId, name, body, basedOn } = change;
  // Each attempt has a text of its own, so that one which loses can remove it.
  const text = await texts.put(botId, `note-${randomUUID()}`, JSON.stringify({ name, body }));
  const at = new Date().toISOString();
  const version = { noteId: noteIdOf(botId, name), owner, text, at, basedOn, characters: body.length };
  const receipt = await store.run(notebook, new RecordNote(botId, version, changeId)).catch(async (error: unknown) => {
    if (error instanceof Refusal) await texts.delete(text);
    throw error;
  });
  const { data: stored } = NoteWritten.parse(receipt.events[0]);
  if (stored.text !== text) await texts.delete(text);
  return { version: stored.version };
}

async function append({ text, ...change }: AppendToNote['data'], context: Context): Promise<{ version: number }> {
  for (let lost = 0; ; lost++) {
    const note = await findNote(change.botId, noteIdOf(change.botId, change.name), context);
    const body = note?.body ? `${note.body.replace(/\n$/, '')}\n${text}` : text;
    try {
      return await save({ ...change, name: note?.name ?? change.name, body, basedOn: note?.version ?? 0 }, context);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'note-changed' || lost === MAX_LOST_RACES) throw error;
    }
  }
}

const summaryOf = ({ body, ...note }: Note): NoteSummary => ({
  ...note,
  opening: clip(body.replace(/\s+/g, ' ').trim(), 120),
  characters: body.length,
});

export const noteHandlers = [
  handler(WriteNote, async ({ data }, context) => {
    await checkOwner(data, context);
    return save(data, context);
  }),

  handler(AppendToNote, async ({ data }, context) => {
    await checkOwner(data, context);
    return appends.run(noteIdOf(data.botId, data.name), () => append(data, context));
  }),

  handler(DeleteNote, async ({ data }, context) => {
    await checkOwner(data, context);
    const { botId, name, changeId } = data;
    await context.store.run(notebook, new RemoveNote(botId, { noteId: noteIdOf(botId, name) }, changeId));
    return {};
  }),

  handler(ReadNote, async ({ data }, context) => {
    await checkOwner(data, context);
    const note = await findNote(data.botId, noteIdOf(data.botId, data.name), context);
    if (!note) throw unknownNote();
    return note;
  }),

  // From the notebook and not from rows: each private turn asks, and must not wait for indexing.
  handler(ListNotes, async ({ data }, context) => {
    await checkOwner(data, context);
    const { botId, skip, take } = data;
    const entries = (await context.store.load(notebook, botId))?.entries ?? [];
    const notes = await Promise.all(
      entries.slice(skip, skip + take).map(({ noteId }) => findNote(botId, noteId, context)),
    );
    return { notes: notes.filter((note) => note !== undefined).map(summaryOf), total: entries.length };
  }),
];
