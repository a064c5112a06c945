import { expect, test } from '@jest/globals';
import { forAll, hostileText } from '../../../../test/support/hostile.js';
import { snippetOf } from './snippet.js';
import { indexedWords, termsOf } from './words.js';

const marked = (text, query) =>
  snippetOf(text, termsOf(query))
    .map((piece) => (piece.matched ? `[${piece.text}]` : piece.text))
    .join('');

test.each([
  ['parseHTMLPage(user_id)', 'parsehtmlpage parse html page user id'],
  ['src/cart/total.ts', 'src cart total ts'],
  ['Größe, CAFÉ, Привет', 'grosse cafe привет'],
  ['東京都にnpmで', '東京 京都 都に に npm で'],
  ['again '.repeat(100), 'again again again again again'],
])('%j is indexed as %j', (text, words) => expect(indexedWords(text)).toBe(words));

test('a query is cut into whole words, and keeps no syntax', () => {
  expect(termsOf(`'; DROP TABLE x; -- !a & (b:* | getUser) \\ 東京都`).join(' ')).toBe(
    'drop table x a b getuser 東京 京都',
  );
  forAll(hostileText(500), (query) => expect(termsOf(query).join('')).toMatch(/^[\p{L}\p{N}\p{M}]*$/u));
});

test('what is indexed of a text is bounded', () => {
  const text = Array.from({ length: 60_000 }, (_, index) => `w${index}`).join(' ');
  expect(indexedWords(text).length).toBeLessThanOrEqual(150_000);
});

test('a snippet marks stems, beginnings and parts of names', () => {
  expect(marked('We  deployed\ngetUserName to the Café.', 'deploying user cafe')).toBe(
    'We [deployed] [getUserName] to the [Café].',
  );
  expect(marked('明日東京都に行く', '東京都')).toBe('明日[東京都]に行く');
});

test('a snippet shows where most of the words are together', () => {
  const filler = 'lorem ipsum '.repeat(50);
  expect(marked(`red ${filler} red fox ${filler}`, 'red fox')).toMatch(/^…(lorem|ipsum) .*\[red\] \[fox\].*…$/);
});

test('a snippet is short, and never cuts a character', () =>
  forAll(hostileText(3000), (text) => {
    const pieces = snippetOf(text, ['word', '漢']).map((piece) => piece.text);
    expect(pieces.join('').length).toBeLessThanOrEqual(222);
    for (const piece of pieces) expect(piece).toMatch(/^\P{Surrogate}+$/u);
  }));
