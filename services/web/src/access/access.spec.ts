import { expect, test } from '@jest/globals';
import { isLoopback } from '#platform';
import { Settings } from '#platform';
import { sessionCookie, tokenIn } from './cookie.js';
import { isFromOwnPage } from './origin.js';

const PUBLIC = 'https://adjutant.example.org';

test('the cookie is closed to scripts, and under https it is Secure and bound to the host', () => {
  expect(sessionCookie(PUBLIC, 't', 60)).toBe('__Host-adjutant=t; Path=/; Max-Age=60; HttpOnly; SameSite=Lax; Secure');
  expect(sessionCookie('http://127.0.0.1:7400', 't', 60)).toBe(
    'adjutant-7400=t; Path=/; Max-Age=60; HttpOnly; SameSite=Lax',
  );
});

test("only this instance's cookie is read", () => {
  expect(tokenIn(PUBLIC, 'adjutant=planted; __Host-adjutant=own')).toBe('own');
  expect(tokenIn('http://127.0.0.1:7400', 'adjutant-74000=other')).toBeUndefined();
  expect(tokenIn(PUBLIC)).toBeUndefined();
});

test.each([
  ['adjutant.example.org', PUBLIC, true],
  ['Adjutant.Example.org:443', PUBLIC, true],
  ['adjutant.example.org', undefined, false],
  ['adjutant.example.org', 'null', false],
  ['adjutant.example.org', 'http://adjutant.example.org', false],
  ['adjutant.example.org', `${PUBLIC}.other.example`, false],
  ['adjutant.example.org:8443', PUBLIC, false],
  ['other.example', 'https://other.example', false],
  [undefined, PUBLIC, false],
])('host %s with origin %s is our own page: %s', (host, origin, own) => {
  expect(isFromOwnPage(PUBLIC, { host, origin })).toBe(own);
});

test.each([
  [{}, 'http://127.0.0.1:7400', true],
  [{ ADJUTANT_HOST: '0.0.0.0', ADJUTANT_PORT: '80' }, 'http://127.0.0.1', true],
  [{ ADJUTANT_HOST: '::1' }, 'http://[::1]:7400', true],
  [{ ADJUTANT_PUBLIC_URL: 'http://localhost:9000' }, 'http://localhost:9000', true],
  [{ ADJUTANT_PUBLIC_URL: 'https://Adjutant.example.org:443/' }, PUBLIC, false],
])('with %j links begin %s', (environment, url, local) => {
  expect(new Settings(environment).publicUrl).toBe(url);
  expect(isLoopback(url)).toBe(local);
});

test.each([`${PUBLIC}/adjutant`, 'adjutant.example.org', 'https://me@example.org'])('%s is no public URL', (url) => {
  expect(() => new Settings({ ADJUTANT_PUBLIC_URL: url })).toThrow('ADJUTANT_PUBLIC_URL must be');
});
