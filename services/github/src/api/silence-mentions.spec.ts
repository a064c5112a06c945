import { expect, test } from '@jest/globals';
import { silenceMentions } from './silence-mentions.js';

test.each([
  ['@ada and @acme/team', '@|ada and @|acme/team'],
  ['_@ada_ (@ben) \\@gus', '_@|ada_ (@|ben) \\@|gus'],
  ['&#64;ada &#x40;ben &commat;gus @&#97;da', '&#64;|ada &#x40;|ben &commat;|gus @|&#97;da'],
  ['<p>&#32@ada &nbsp@ben</p>', '<p>&#32@|ada &nbsp@|ben</p>'],
  ['ada@example.com, 3 @ 5, &#640;', 'ada@example.com, 3 @ 5, &#640;'],
])('%j is broken at the bars of %j', (text, broken) => {
  expect(silenceMentions(text)).toBe(broken.replaceAll('|', '\u200B'));
});
