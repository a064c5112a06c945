import { noteForm, noteModal, notesModal } from './notes.js';
import type { Sample } from './samples.js';
import { searchCard, type ShownHit } from './search.js';

const at = '2026-01-05T09:30:00Z';
const place = { botId: 'chief', page: 0 };
const note = { name: 'Releases', body: 'We release on Tuesdays.', version: 1, at };
const summary = { ...note, opening: note.body, characters: note.body.length };
const snippet = [
  { text: 'We release on ', matched: false },
  { text: 'Tuesdays', matched: true },
];
const hits: ShownHit[] = [
  { kind: 'note', title: note.name, snippet, at, complete: true, bot: 'Chief of Staff' },
  {
    kind: 'conversation',
    title: 'Your message',
    snippet,
    at,
    complete: true,
    link: 'https://acme.slack.com/archives/D1/p1',
  },
];

export const MEMORY_SAMPLES: Sample[] = [
  {
    name: 'notes',
    surface: 'modal',
    blocks: notesModal({ id: 'chief', name: 'Chief of Staff' }, 0, [summary], 1).blocks,
  },
  { name: 'a note', surface: 'modal', blocks: noteModal(place, note).blocks },
  { name: 'adding a note', surface: 'modal', blocks: noteForm(place).blocks },
  { name: 'editing a note', surface: 'modal', blocks: noteForm(place, note).blocks },
  { name: 'search results', surface: 'message', blocks: searchCard('tuesday', hits)[0].blocks ?? [] },
];
