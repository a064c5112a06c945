import { expect, test } from '@jest/globals';
import { answerOf, imagesOf, sizeOf } from './answers.js';

const said = (text: string, structuredContent?) =>
  answerOf({ content: text ? [{ type: 'text', text }] : [], structuredContent, isError: false });

test.each(['a', '語', '\u0001'])('millions of %j are cut to fit in a message', (character) => {
  for (const answer of [said(character.repeat(2e6)), said('', { all: character.repeat(2e6) })]) {
    expect(sizeOf(answer)).toBeLessThan(1e6);
    expect(answer.text).toMatch(/too long, and is left out.]$/);
  }
});

test('a text that fits alone is kept whole', () => {
  const text = 'a'.repeat(600_000);
  expect(said(text, { text })).toEqual({ outcome: 'succeeded', fromServer: true, text });
});

test('five images are passed on, and none with a failure', () => {
  const image = () => ({ type: 'image', mimeType: 'image/png', data: btoa('png') }) as const;
  const file = { type: 'resource', resource: { uri: 'a.gif', mimeType: 'image/gif', blob: btoa('gif') } } as const;
  const result = { content: [file, ...Array.from({ length: 5 }, image)], isError: false };
  expect(imagesOf(result).join()).toBe('gif,png,png,png,png');
  expect(answerOf(result).text).toMatch(/^\[Image 1][^]*\[Image 5]\n\[An image \(image\/png\) is left out.]$/);
  expect(imagesOf({ ...result, isError: true })).toEqual([]);
});
