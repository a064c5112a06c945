import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fuzz, soupOf } from '../../../test/support/fuzz.js';
import { escaped, inert } from '../cards/text.js';
import { commandIn } from '../commands/command-in.js';
import { partsOf } from '../replies/markdown.js';
import { decode, mentionsIn, plainTextOf } from './wording.js';

const BRACKETS = ['<', '>', '|', '@', '!', '#', '&', '&lt;', '&gt;', '&amp;', 'amp;', '$&', '*', '`', '```\n'];
const TOKENS = ['<@app>', '<@ben>', '<!here>', '<!date^1^x|y>', '<#C1|shop>', '<https://a.example|b>', '<!--'];
const texts = soupOf(...BRACKETS, ...TOKENS, 'stop');

/** As Slack sends what someone typed. */
const onTheWire = (typed) => typed.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

test('typed words come back as they were, and mention nobody', () =>
  fuzz(texts, (typed) => {
    const wire = onTheWire(typed);
    expect([decode(wire), mentionsIn(wire)]).toEqual([typed, []]);
    expect(plainTextOf({ text: `<@app> ${wire}`, attachments: [] }, 'app')).toBe(typed.trim());
  }));

test('a real mention is found among any typed words', () =>
  fuzz(fc.tuple(texts, texts), ([before, after]) => {
    const wire = `${onTheWire(before)}<@ben|Ben>${onTheWire(after)}`;
    expect([mentionsIn(wire), decode(wire)]).toEqual([['ben'], `${before}@Ben${after}`]);
  }));

test('no attachment gets out of its fence', () =>
  fuzz(texts, (attachment) => {
    const text = plainTextOf({ text: 'See', attachments: [attachment] }, 'app');
    expect(text.replace(/<(untrusted-\w+) [^]*?<\/\1>/, '')).toBe('See\n\n');
  }));

test('nothing that Adjutant passes on calls on anyone, however it is cut', () =>
  fuzz(fc.tuple(texts, fc.integer({ min: 2, max: 80 })), ([text, max]) => {
    expect(escaped(text, max).length).toBeLessThanOrEqual(max);
    const called = [escaped(text, max), inert(text), ...partsOf(text)].flatMap(mentionsIn);
    expect(called.filter((name) => !name.startsWith('--'))).toEqual([]);
  }));

test('a command with any other word beside it is an ordinary message', () =>
  fuzz(fc.tuple(texts, texts), ([before, after]) => {
    const commandOf = (text) =>
      commandIn([{ word: 'stop' }], { text, attachments: [] }, { direct: true, appUser: 'app' });
    expect(commandOf(`${onTheWire(before)} never ${onTheWire(after)} stop`)).toBeUndefined();
    expect(commandOf(`stop ${onTheWire(before)} lying ${onTheWire(after)}`)).toBeUndefined();
  }));
