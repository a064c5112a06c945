import { idFrom, Note } from '#contracts';
import type { Texts } from '#eventing';

const NoteText = Note.pick({ name: true, body: true });
export type NoteText = Pick<Note, 'name' | 'body'>;

/** Names that differ only in case, or by a file's ending, mean one note. */
export const noteIdOf = (botId: string, name: string): string =>
  idFrom('note', botId, name.normalize().toLowerCase().replace(/\.md$/, ''));

/** Nothing, once the version has been replaced or deleted. */
export async function findNoteText(ref: string, texts: Texts): Promise<NoteText | undefined> {
  const stored = await texts.find(ref);
  return stored === undefined ? undefined : NoteText.parse(JSON.parse(stored));
}
