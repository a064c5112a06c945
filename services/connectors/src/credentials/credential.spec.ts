import { expect, test } from '@jest/globals';
import type { Connector } from '#contracts';
import { headersFor, parseToken, secretsOf, stateOf, type Credential } from './credential.js';

const good = { token: 'abc123' } as Credential;
const rejected = { ...good, rejected: true };

test.each([
  ['none', undefined, 'ready'],
  ['workspace', undefined, 'owner'],
  ['workspace', rejected, 'owner'],
  ['workspace', good, 'ready'],
  ['token', undefined, 'connect'],
  ['oauth', rejected, 'reconnect'],
] as const)('%s with %j is %s', (auth, credential, state) => expect(stateOf({ auth }, credential)).toBe(state));

test('a token loses the space around it', () => expect(parseToken(' abc123\n')).toBe('abc123'));

test.each([
  ['   ', 'too short'],
  ['x'.repeat(3001), 'longer than 3000'],
  ['abc123\r\nHost: other', 'line break'],
  ['abc123…', 'unusual character'],
])('a token that no header can carry is refused (%#)', (token, why) => expect(() => parseToken(token)).toThrow(why));

test.each([
  [{}, 'abc123', { authorization: 'Bearer abc123' }],
  [{}, 'Basic YTpi', { authorization: 'Basic YTpi' }],
  [{}, 'a@b.org:abc123', { authorization: 'Bearer a@b.org:abc123' }],
  [{ preset: 'jira' }, 'a@b.org:abc123', { authorization: `Basic ${btoa('a@b.org:abc123')}` }],
  [{ preset: 'jira' }, 'abc123', { authorization: 'Bearer abc123' }],
  [{ header: 'X-Key' }, 'abc123', { 'X-Key': 'abc123' }],
])('%j sends %s as %j', (settings, token, headers) =>
  expect(headersFor({ auth: 'token', ...settings } as Connector, token)).toEqual(headers),
);

test.each(['Bearer abc123', 'a@b.org:abc123', `Basic ${btoa('a@b.org:abc123')}`])('%s hides its password', (token) =>
  expect(secretsOf(token)).toContain('abc123'),
);
