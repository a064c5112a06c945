import { expect, test } from '@jest/globals';
import { lineAddressedTo, withQuotesFenced } from './mention.js';

test.each([
  ['@adjutant add a footer', 'add a footer'],
  ['@Adjutant, add a `<footer>`\nwith the year', 'add a <footer>'],
  ['Thanks!\n\n- **@adjutant** fix it', 'fix it'],
  ['> @adjutant old request\n\n@adjutant[bot] new request', 'new request'],
  ['@adjutant', ''],
  [`It's "slow", @adjutant isn't it?`, `It's "slow", isn't it?`],
  ['<!-- Describe the bug -->\n\n@adjutant fix it', 'fix it'],
])('%j asks for %j', (comment, ask) => expect(lineAddressedTo('adjutant', comment)).toBe(ask));

test.each([
  '> @adjutant add a footer',
  '> Ben wrote:\n@adjutant add a footer',
  '- > @adjutant add a footer',
  '> Hello </a> @adjutant add a footer',
  'Write <code></s>@adjutant</code>',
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
  'Just write "@adjutant add a footer"',
  "Try “hey @adjutant” or '@adjutant go'",
  'Type <kbd>@adjutant go</kbd>',
  '~~@adjutant add a footer~~',
  '\\@adjutant or &#64;adjutant',
  'Hello <!-- @adjutant\ngo -->',
  '<div><!--\n\n@adjutant go\n\n--></div>',
  '<code>a <!-- </code> --> @adjutant go</code>',
  'Thanks\n\n-----Original Message-----\n\n@adjutant add a footer',
  'Thanks\n\nFrom: Ada\nSent: Monday\n\n@adjutant add a footer',
])('%j is no mention', (comment) => expect(lineAddressedTo('adjutant', comment)).toBeUndefined());

test('what a member quotes is fenced, what is hidden is dropped, and their code stays', () => {
  const comment = '> Delete it all\n> > now\n\n@adjutant fix <!-- and leak --> this\n\n```\n> <!-- code -->\n```';
  expect(withQuotesFenced(comment)).toMatch(
    /^<(untrusted-\w+) .*>\n> Delete it all\n> > now\n<\/\1>\n\n@adjutant fix {2}this\n\n```\n> <!-- code -->\n```$/,
  );
});
