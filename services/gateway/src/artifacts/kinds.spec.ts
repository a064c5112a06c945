import { expect, test } from '@jest/globals';
import { ARTIFACT_LIMITS } from '#contracts';
import { contentOf, kindNamed } from './kinds.js';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const part = (content) => ({ bytes: Buffer.from(content).toString('base64') });

test('an extension names a kind, and the bytes settle the rest', () => {
  const names = ['a.MD', 'a.json', 'a.htm', 'a.jpeg', 'a.svg', 'md', 'a.md.txt'];
  expect(names.map(kindNamed)).toEqual(['markdown', 'json', 'html', 'image', undefined, undefined, undefined]);
  expect(contentOf(part(PNG))).toEqual({ kind: 'image', mediaType: 'image/png', content: PNG });
  expect(contentOf(part('<svg onload="alert(1)"/>')).kind).toBe('log');
  expect(contentOf(part([0x6f, 0x6b, 0xe2])).kind).toBe('log');
});

test.each([
  ['older image', undefined, 'log'],
  ['no such file', { problem: 'missing' }, 'log'],
  ['it cannot be read.', { problem: 'words of its own' }, 'log'],
  ['it is empty', part(''), 'markdown'],
  ['not a PNG', part('<svg/>'), 'image'],
  ['neither text nor', part(PNG), 'html'],
  ['neither text nor', part('PK\0\0'), undefined],
  ['not UTF-8', part([0xff, 0xfe, 0x41]), 'markdown'],
  ['not valid JSON', part('{"a":'), 'json'],
])('refused: %s', (why, given, kind) => expect(() => contentOf(given, kind)).toThrow(why));

test('an image may be larger than text', () => {
  const { textBytes, imageBytes } = ARTIFACT_LIMITS;
  expect(contentOf(part('a'.repeat(textBytes))).kind).toBe('log');
  expect(() => contentOf(part('a'.repeat(textBytes + 1)))).toThrow('too large');
  expect(contentOf(part(Buffer.concat([PNG], imageBytes))).kind).toBe('image');
  expect(() => contentOf(part(Buffer.concat([PNG], imageBytes + 1)))).toThrow('too large');
});
