import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { forAll, hostileText } from '../../../test/support/hostile.js';
import { LIMITS } from '../cards/limits.js';
import { MENTION_START } from '../cards/text.js';
import { partsOf } from './markdown.js';

const STREAM_BYTES = 11_000;

const parser = new MarkdownIt('zero').enable('fence');
const codeIn = (markdown) => parser.parse(markdown, {}).filter(({ type }) => type === 'fence');
const unpinged = (text) => text.replace(MENTION_START, '&lt;');
const withoutSpace = (text) => text.replace(/\s/g, '');
const withoutFences = (text) => text.replace(/^(`{3,}|~{3,})\w*$/gm, '');

const words = fc.constantFrom('word ', '漢字', '😀', 'a ``` b ', 'x ~~~ ', '<@ben> ', '&lt; ', 'y');
const line = fc.tuple(words, fc.constantFrom(1, 8, 60, 400)).map(([word, times]) => `.${word.repeat(times)}\n`);
const run = (one) => fc.tuple(one, fc.constantFrom(1, 3, 12)).map(([text, times]) => text.repeat(times));
const prose = run(line).map((text) => `${text}\n`);
const code = fc.constantFrom('```', '````', '~~~').chain((marker) => {
  const lookalikes = fc.constantFrom('\n', `    ${marker}\n`, `${marker}js\n`, marker === '```' ? '~~~\n' : '```\n');
  const lines = fc.array(run(fc.oneof(line, lookalikes)), { minLength: 1, maxLength: 4 });
  return fc
    .tuple(fc.constantFrom('', 'js'), lines)
    .map(([info, body]) => `${marker}${info}\n${body.join('')}${marker}\n`);
});
const answers = fc.array(fc.oneof(prose, code), { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(''));

test('code keeps every character and its language, and a block that fits in a message is never cut', () =>
  forAll(answers, (answer) => {
    const [blocks, shown] = [codeIn(unpinged(answer)), partsOf(answer).flatMap(codeIn)];
    for (const { content, info } of blocks) {
      const pieces = [shown.shift()];
      while (pieces.map((piece) => piece.content).join('').length < content.length) pieces.push(shown.shift());
      expect(pieces.map((piece) => piece.content).join('')).toBe(content);
      expect(pieces.map((piece) => piece.info)).toEqual(pieces.map(() => info));
      if (Buffer.byteLength(content) < LIMITS.replyBytes - 20) expect(pieces).toHaveLength(1);
    }
    expect(shown).toEqual([]);
  }));

test('an answer gains nothing but fences, and loses nothing', () =>
  forAll(answers, (answer) => {
    expect(withoutSpace(partsOf(answer).map(withoutFences).join(''))).toBe(
      withoutSpace(withoutFences(unpinged(answer))),
    );
  }));

test('prose joins up to exactly what was written', () =>
  forAll(fc.array(prose, { minLength: 1, maxLength: 6 }), (paragraphs) => {
    const answer = `${paragraphs.join('')}The end.`;
    expect(partsOf(answer).join('')).toBe(unpinged(answer));
  }));

test('any text, in a code block or not, makes messages that Slack takes and that ping nobody', () =>
  forAll(fc.array(fc.oneof(hostileText(12_000), fc.constant('\n```\n')), { maxLength: 5 }), (pieces) => {
    for (const part of partsOf(pieces.join(''))) {
      expect(Buffer.byteLength(part)).toBeLessThan(STREAM_BYTES);
      expect(part.isWellFormed()).toBe(true);
      expect(part).not.toMatch(/<[@!]\w/);
    }
  }));
