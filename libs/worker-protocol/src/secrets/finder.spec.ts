import { expect, test } from '@jest/globals';
import { SecretFinder, secretsIn } from './finder.js';

const value = 'clé/9f8e+7d6c';

test.each([
  ['plain', Buffer.from(value)],
  ['UTF-16', Buffer.from(value, 'utf16le')],
  ['base64', Buffer.from(Buffer.from(`user:${value}`).toString('base64'))],
])('a %s value is found across pieces', (_name, bytes) => {
  const finder = new SecretFinder([
    { name: 'KEY', value },
    { name: 'OTHER', value: 'not in there' },
  ]);
  for (const byte of [0, 255, ...bytes, 0]) finder.read(Buffer.from([byte]));
  expect(finder.found).toEqual(['KEY']);
});

test('one line of a key is found, but not the line that every key has', () => {
  const secrets = [{ name: 'PEM', value: '-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBg\n-----END PRIVATE KEY-----' }];
  expect(secretsIn(['if (text.startsWith("-----BEGIN PRIVATE KEY-----"))'], secrets)).toEqual([]);
  expect(secretsIn(['MIIEvQIBADANBg'], secrets)).toEqual(['PEM']);
});
