import fc from 'fast-check';
import { expect, test } from '@jest/globals';
import { expectValidCard, expectValidView, forAll, hostileText } from '../../../test/support/hostile.js';
import { bodyFrom, noteForm, noteModal, NOTES_A_PAGE, notesModal, partId, partsOf } from './notes.js';
import { searchCard } from './search.js';

const at = '2026-01-05T09:30:00Z';
const place = { botId: 'b'.repeat(100), page: 1 };

test('search results stay within limits and ping nobody', () => {
  const hit = fc.record({
    kind: fc.constantFrom('note', 'task', 'conversation'),
    title: hostileText(330),
    bot: hostileText(200),
    link: fc.constantFrom(undefined, `https://acme.slack.com/${'p'.repeat(270)}`),
    snippet: fc.array(fc.record({ text: hostileText(55), matched: fc.boolean() }), { maxLength: 4 }),
    at: fc.constant(at),
    complete: fc.boolean(),
  });
  forAll(fc.tuple(hostileText(500), fc.array(hit, { maxLength: 10 })), ([words, hits]) =>
    expectValidCard(searchCard(words, hits)),
  );
});

test('the views of notes stay within limits and ping nobody', () =>
  forAll(fc.record({ name: hostileText(80), body: hostileText(20_000), opening: hostileText(120) }), (words) => {
    const note = { ...words, version: 1, at, characters: 1 };
    expectValidView(notesModal({ id: place.botId, name: note.name }, 1, Array(NOTES_A_PAGE).fill(note), 200));
    expectValidView(noteModal(place, note));
    expectValidView(noteForm(place, note));
  }));

const asSubmitted = (body) =>
  Object.fromEntries(partsOf(body).map((part, index) => [partId(index), part.trim() || undefined]));

test('saving a note unchanged changes nothing', () =>
  forAll(hostileText(20_000), (body) => expect(bodyFrom(body, asSubmitted(body))).toBe(body)));

test('an edit to one part of a long note keeps the lines and indents around it', () => {
  const [first, second] = [`${'a'.repeat(2399)}\n`, '  - b\n'];
  const values = asSubmitted(first + second);
  expect(bodyFrom(first + second, { ...values, [partId(0)]: 'new' })).toBe('new\n  - b\n');
  expect(bodyFrom(first + second, { ...values, [partId(1)]: '- c' })).toBe(`${first}  - c\n`);
});
