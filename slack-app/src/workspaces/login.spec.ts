import { expect, test } from '@jest/globals';
import { loginIn } from './login.js';

test.each([
  'Octo-cat',
  '  @Octo-cat ',
  '@ Octo-cat',
  'github.com/Octo-cat',
  'https://github.com/Octo-cat/',
  'https://www.github.com/Octo-cat?tab=repositories',
  'https://git.example.com:8443/Octo-cat',
])('%j names a login', (typed) => expect(loginIn(typed)).toBe('Octo-cat'));

test.each([
  '',
  '@',
  'two words',
  'ada@example.com',
  '../app',
  '-a',
  'a'.repeat(40),
  'https://github.com/acme/shop',
  'app[bot]',
])('%j names none', (typed) => expect(loginIn(typed)).toBeUndefined());
