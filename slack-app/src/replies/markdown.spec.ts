import { expect, test } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { withDelta } from './draft.js';
import { partsOf, settledPartOf } from './markdown.js';

const STREAM_BYTES = 11_000;

test.each([
  ['short lines', 'a line of prose\n'.repeat(3000)],
  ['one long line', 'word '.repeat(9000)],
  ['one long word', `a${'😀'.repeat(9000)}`],
])('%s split without losing a character', (_name, reply) => {
  const parts = partsOf(reply);
  expect(parts.join('')).toBe(reply);
  for (const part of parts) {
    expect(Buffer.byteLength(part)).toBeLessThan(STREAM_BYTES);
    expect(part.isWellFormed()).toBe(true);
  }
});

test.each(['```', '````', '~~~'])('a %s code block is whole in every message it spans', (marker) => {
  const code = `const a = 1;\n${marker === '```' ? '' : '```\n'}`.repeat(2000);
  const parts = partsOf(`Before\n\n${marker}js\n${code}${marker}\n\nAfter`);
  const tokens = parts.flatMap((part) => new MarkdownIt().parse(part, {}));
  const fences = tokens.filter(({ type }) => type === 'fence');
  expect(parts.length).toBeGreaterThan(2);
  expect(fences.map(({ info }) => info)).toEqual(parts.map(() => 'js'));
  expect(fences.map(({ content }) => content).join('')).toBe(code);
  expect(tokens.filter(({ type }) => type === 'inline').map(({ content }) => content)).toEqual(['Before', 'After']);
});

test('a blank reply is no message', () => expect(partsOf(' \n')).toEqual([]));

test('mentions are escaped, and links and HTML are left alone', () => {
  const harmless = '<!DOCTYPE html><!-- a --><b>[x](https://a.test/?b=1&c=2)';
  expect(partsOf(`<!here> <!subteam^S1> <@U1> ${harmless}`)).toEqual([
    `&lt;!here> &lt;!subteam^S1> &lt;@U1> ${harmless}`,
  ]);
});

test('wherever a delta ends, what has been streamed never has to be taken back', () => {
  const reply = 'a <!channel> 😀 <@U1> <!DOCTYPE html> <!-- b --> <!everyone>.';
  const [whole] = partsOf(reply);
  for (let end = 1; end <= reply.length; end++) {
    const [preview] = partsOf(settledPartOf(reply.slice(0, end)));
    expect(whole.slice(0, preview.length)).toBe(preview);
    expect(preview.isWellFormed()).toBe(true);
  }
});

test.each([
  ['the next', 5, '!', 'Hello!'],
  ['a repeated', 0, 'He', 'Hello'],
  ['a late', 9, 'there', 'Hello'],
  ['a different', 0, 'Bye', 'Bye'],
])('%s delta', (_name, offset, text, draft) => expect(withDelta('Hello', { offset, text })).toBe(draft));
