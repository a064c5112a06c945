import { expect, test } from '@jest/globals';
import { RecordNote, RemoveNote } from '#contracts';
import { scenario } from '#eventing';
import { noteIdOf } from './note-text.js';
import { notebook } from './notebook.js';

const { given, event } = scenario(notebook);
const note = { noteId: 'n', owner: 'ada', at: '2026-01-05T09:30:00Z' };
const written = (version, fields = {}) =>
  event('notebook.note-written', { ...note, text: `bot.v${version}`, version, ...fields });
const deleted = event('notebook.note-deleted', { noteId: 'n', text: 'bot.v1' });
const record = (basedOn, characters = 10) => new RecordNote('bot', { ...note, text: 'bot.v2', basedOn, characters });

test('a new version names the text that it replaces', () =>
  given(written(1))
    .when(record(1))
    .thenEmits(written(2, { replaces: 'bot.v1' })));

test('a note that was not read is not overwritten', () =>
  given(written(1)).when(record(0)).thenRefused('note-changed'));

test('nor is one that was deleted and made again', () =>
  given(written(1), deleted, written(2)).when(record(1)).thenRefused('note-changed'));

test('a note has a greatest length', () => given().when(record(0, 20_001)).thenRefused('too-long'));

test('a full notebook takes changes, but no further note', () => {
  const full = Array.from({ length: 200 }, (_, index) => written(index + 1, { noteId: `n${index}` }));
  given(...full)
    .when(record(0))
    .thenRefused('too-many-notes');
  given(...full.slice(1), written(201))
    .when(record(201))
    .thenEmits(written(202, { text: 'bot.v2', replaces: 'bot.v201' }));
});

test('deleting names the text to remove, and needs a note', () => {
  given(written(1))
    .when(new RemoveNote('bot', { noteId: 'n' }))
    .thenEmits(deleted);
  given()
    .when(new RemoveNote('bot', { noteId: 'n' }))
    .thenRefused('unknown-note');
});

test('case and a file ending do not make another note', () =>
  expect(noteIdOf('b', 'Plans.md')).toBe(noteIdOf('b', 'plans')));
