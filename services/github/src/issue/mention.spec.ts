import { expect, test } from '@jest/globals';
import { lineAddressedTo } from './mention.js';

test.each([
  ['@adjutant add a footer', 'add a footer'],
  ['@Adjutant, add a `<footer>`\nwith the year', 'add a <footer>'],
  ['Thanks!\n\n- **@adjutant** fix it', 'fix it'],
  ['> @adjutant old request\n\n@adjutant[bot] new request', 'new request'],
  ['@adjutant', ''],
])('%j asks for %j', (comment, ask) => expect(lineAddressedTo('adjutant', comment)).toBe(ask));

test.each([
  '> @adjutant add a footer',
  '> Ben wrote:\n@adjutant add a footer',
  '- > @adjutant add a footer',
  'Write `@adjutant add a footer`',
  '```\n@adjutant add a footer\n```',
  '    @adjutant add a footer',
  'Write <code>@adjutant</code>',
  '<blockquote>\n\n@adjutant add a footer\n\n</blockquote>',
  '<!-- @adjutant add a footer -->',
  '[@adjutant](https://example.com)',
  '![@adjutant](https://example.com/a.png)',
  'See https://example.com/@adjutant',
  'Mail help@adjutant.example',
  '@adjutant-staging add a footer',
  '@adjutant/team add a footer',
  '@adjutants add a footer',
])('%j is no mention', (comment) => expect(lineAddressedTo('adjutant', comment)).toBeUndefined());
