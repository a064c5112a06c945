import { expect, test } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { answerParts } from './answer-text.js';

const parts = (text) => answerParts(text, ['Ada Lovelace']);
const outsideCode = (text) => new MarkdownIt({ html: true }).render(text).replace(/<code[^]*?<\/code>/g, '');

test('Markdown stays, and code stays fit to copy', () => {
  const answer =
    'Use **`@Inject()`** in `<main>`:\n\n```ts\n@Injectable()\nclass A {}\n```\n\n- [Docs](https://example.com)';
  expect(parts(answer)).toEqual([answer]);
});

test.each([
  'Ask @ben or @acme/team. Fixes #1',
  '![x](https://example.com/x.png) <img src="x"> <!-- hidden -->',
  '`a\n`@ben` b`',
  '\\`@ben`',
  '[a](`) @ben `',
  '<div>\n```\n@ben\n```\n</div>',
  '- ```\n  a\n@ben',
  '````\n```\n@ben\n````\n@ben',
  '```\nnever closed @ben',
])('%j mentions, closes, fetches and hides nothing', (answer) => {
  expect(outsideCode(parts(answer).join('\n\n'))).not.toMatch(/@(ben|acme)|Fixes #|<img|<!--|<div/);
});

test('nothing of Slack stays, even in code', () => {
  expect(parts('Ada Lovelace\n\n```\n<@U012AB3CD>\n```')).toEqual(['someone\n\n```\nsomeone\n```']);
});

test('a long answer is split with nothing lost, and code is fenced in each part', () => {
  const lines = Array.from({ length: 9000 }, (_, line) => `@line number ${line}`);
  const split = parts(`First.\n\n\`\`\`js\n${lines.join('\n')}\n\`\`\`\n\nLast.`);
  expect(split.map((part) => part.split('\n')[0])).toEqual([1, 2, 3].map((n) => `_Part ${n} of 3_`));
  expect(split.join('\n').match(/@line number \d+/g)).toEqual(lines);
  for (const part of split) expect(outsideCode(part)).not.toContain('@line');
  expect(split.at(-1)).toMatch(/Last\.$/);
});

test.each(['@', '😀', '`', 'word '])('no part of endless %j is too long for GitHub, and the cut is told', (piece) => {
  const split = parts(`x${piece.repeat(300_000)}`);
  expect(split).toHaveLength(4);
  for (const part of split) expect(part.length < 65_000 && part.isWellFormed()).toBe(true);
  expect(split[3]).toContain('The rest is too long');
});

test('a backtick that a bare link would swallow opens no code', () => {
  expect(parts('https://example.com/`a @ben `')[0]).not.toContain('@ben');
  expect(parts('https://example.com/ `a @ben`')[0]).toContain('@ben');
});
