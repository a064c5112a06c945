import { expect, test } from '@jest/globals';
import { profileIn } from './profile.js';

const commands = [{ word: 'stop' }, { word: 'search', argument: { usage: 'WORDS', pattern: /./, required: true } }];
const read = (values) => profileIn({ name: 'Scout', ...values }, commands);

test.each(['stop', 'Stop!', 'ＳＴＯＰ', 'search', 'Search party'])('%j would be read as a command', (name) =>
  expect(() => read({ name })).toThrow(/read as the command/),
);

test.each(['Stopwatch', 'Stop sign', 'Researcher'])('%j would not', (name) => expect(read({ name }).name).toBe(name));

test('a face is an emoji, an image or nothing', () => {
  expect(read({ emoji: ':owl:' }).face).toBe(':owl:');
  expect(read({ emoji: 'none', image: 'HTTPS://example.com/a b.png' }).face).toBe('https://example.com/a%20b.png');
  expect(read({ emoji: 'none' }).face).toBeUndefined();
});

test.each([
  [{ emoji: ':skull:' }, /from the list/],
  [{ emoji: ':owl:', image: 'https://example.com/a.png' }, /one face/],
  [{ image: 'http://example.com/a.png' }, /https/],
  [{ image: 'javascript:alert(1)' }, /https/],
  [{ image: 'owl' }, /https/],
  [{ image: `https://example.com/${'é'.repeat(100)}` }, /short/],
  [{ image: 'https://me:secret@example.com/a.png' }, /login/],
])('%j is refused', (values, reason) => expect(() => read(values)).toThrow(reason));
