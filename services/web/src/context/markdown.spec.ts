import { expect, test } from '@jest/globals';
import { render } from './markdown.js';

const elements = (pieces) => pieces.flatMap((piece) => (piece.tag ? [piece, ...elements(piece.children)] : []));
const drawn = (body) => elements(render('plans/search.md', body));

test('markup stays text, and an image is never loaded', () => {
  expect(render('a.md', '<script>alert(1)</script>')).toEqual([{ tag: 'p', children: ['<script>alert(1)</script>'] }]);
  expect(drawn('# T\n\n- ![alt](https://example.org/a.png)').map(({ tag }) => tag)).toEqual(['h1', 'ul', 'li', 'a']);
});

test('a link leads only to the web or to another file of the context', () => {
  const to = ['https://example.org/', '../notes.md#top', 'dark%20mode.md', 'javascript:alert(1)', '/sign-out', 'x:y'];
  const links = drawn(to.map((address) => `[a](${address})`).join(' ')).flatMap(({ href }) => href ?? []);
  expect(links).toEqual(['https://example.org/', '#notes.md', '#plans%2Fdark%20mode.md']);
});

test('deep nesting is flattened, and keeps its words', () => {
  const pieces = drawn(`${'*'.repeat(20_000)}deep${'*'.repeat(20_000)}`);
  expect(pieces.length).toBeLessThan(40);
  expect(pieces.at(-1).children.join('')).toBe('deep');
});

test.each([
  ['short rows under a wide head', `${'|a'.repeat(250)}\n${'|-'.repeat(250)}\n${'x\n'.repeat(250)}`],
  ['the same in a quote', `> ${'|a'.repeat(250)}\r> ${'|-'.repeat(250)}\r${'> x\r'.repeat(250)}`],
  ['a long address used often', `[a]: https://a.test/${'x'.repeat(1000)}\n\n${'[a] ![a] '.repeat(100)}`],
])('what would swell stays plain: %s', (_, body) => {
  expect(render('notes.md', body)).toEqual([{ tag: 'pre', children: [body] }]);
});

test('a large table of empty cells is still a table', () => {
  const body = `${'|a'.repeat(50)}|\n${'|-'.repeat(50)}|\n${`${'|'.repeat(51)}\n`.repeat(50)}`;
  expect(render('notes.md', body)).toMatchObject([{ tag: 'table' }]);
});
