import { expect, test } from '@jest/globals';
import { SEARCH_WORDS } from './search-words.js';

test.each([
  'footer',
  'release day',
  'web',
  'webhook retries',
  'getUser()',
  '東京',
  'forms',
  '"the web for all"',
  '“for loop”',
])('search %s is the command', (words) => expect(words).toMatch(SEARCH_WORDS));

test.each([
  'the web for otters',
  'For flights to Oslo',
  'online reviews of it',
  'npm for a parser',
  'my repo and fix it',
  'otters on the web',
  'https://example.com',
  'one\ntwo',
  'one two three four five six seven eight nine',
  'x'.repeat(501),
])('search %s is for the bot', (words) => expect(words).not.toMatch(SEARCH_WORDS));
