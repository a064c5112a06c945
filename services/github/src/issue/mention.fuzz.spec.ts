import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { fuzz, soupOf } from '../../../../test/support/fuzz.js';
import { silenceMentions } from '../api/silence-mentions.js';
import { lineAddressedTo, withQuotesFenced } from './mention.js';

const MARKUP = ['> ', '- ', '    ', '`', '```', '~~', '*', '_', '"', '[', '](x)', '\\', '<', '>', '#', '&', ';'];
const HTML = [
  '<code>',
  '</code>',
  '<blockquote>',
  '</blockquote>',
  '<div>',
  '<!--',
  '-->',
  '&#64;',
  '&commat;',
  '&#32',
];
const comments = soupOf('@adjutant', ' @adjutant go', '@', 'adjutant', ...MARKUP, ...HTML);

const quoted = (text) => `> ${text.replace(/\r\n?|\n/g, '$&> ')}`;
const asks = (comment) => lineAddressedTo('adjutant', comment);

test('whatever follows a request, it is still the request', () =>
  fuzz(comments, (rest) => expect(asks(`@adjutant add a footer\n\n${rest}`)).toBe('add a footer')));

test('nothing inside a quote or a code block is a request', () =>
  fuzz(comments, (comment) => {
    expect(asks(quoted(comment))).toBeUndefined();
    expect(asks(`${'~'.repeat(99)}\n${comment}\n${'~'.repeat(99)}`)).toBeUndefined();
  }));

test("a stranger's quoted words reach the model only inside their fence", () =>
  fuzz(fc.tuple(comments, comments), ([before, after]) => {
    const shown = withQuotesFenced(`@adjutant see\n\n${quoted(`${before}STRANGER${after}`)}`);
    expect(shown).toContain('STRANGER');
    expect(shown.replace(/<(untrusted-\w+) [^]*<\/\1>/, '').trim()).toBe('@adjutant see');
  }));

const markdown = new MarkdownIt({ html: true });
const textsOf = (comment) =>
  markdown
    .parse(comment, {})
    .flatMap(({ children }) => children ?? [])
    .flatMap(({ type, content }) => (type === 'text' ? [content] : []));

test('what Adjutant posts reads the same, and mentions nobody, itself included', () =>
  fuzz(comments, (comment) => {
    const posted = silenceMentions(comment);
    expect(posted.replaceAll('\u200B', '')).toBe(comment.replaceAll('\u200B', ''));
    expect(asks(posted)).toBeUndefined();
    expect(textsOf(posted).filter((text) => /(?<![a-z\d])@[a-z\d]/i.test(text))).toEqual([]);
  }));
