import { expect, test } from '@jest/globals';
import { addresseeOf, parseBotName } from './bot-names.js';

const bots = ['Chief of Staff', 'Scout', 'my_bot', 'C++ (old)', 'Élan'].map((name) => ({ name }));

function read(text) {
  const found = addresseeOf(text, bots);
  return found && `${found.bot.name}|${found.rest}`;
}

test.each([
  'Scout: look here',
  'scout:look here',
  '  SCOUT \u00a0:  look here ',
  'Scout： look here',
  'Ｓｃｏｕｔ：look here',
  '*Scout*: look here',
  '*Scout:* look here',
  '**Scout:** look here',
  '*_Scout:_* look here',
  '`Scout`: look here',
  'Scout\u200b:\nlook here',
])('%j is for Scout', (text) => expect(read(text)).toBe('Scout|look here'));

test.each([
  ['chief  of staff: at 10:30', 'Chief of Staff|at 10:30'],
  ['my_bot: *now*', 'my_bot|*now*'],
  ['c++ (OLD): go', 'C++ (old)|go'],
  ['E\u0301lan: go', 'Élan|go'],
  ['*Scout: all of it*', 'Scout|*all of it*'],
  ['Scout: :wave:', 'Scout|:wave:'],
  ['Scout:', 'Scout|'],
])('%j is read as %j', (text, expected) => expect(read(text)).toBe(expected));

test.each([
  'Note: buy milk',
  'Scout, look',
  'Ask Scout: why',
  'Scouts: go',
  'Scout :wave:',
  'Hi\nScout: go',
  ': x',
  '',
])('%j names nobody', (text) => expect(read(text)).toBeUndefined());

test('a name loses its stray spaces', () => expect(parseBotName('  Night \n owl ')).toBe('Night owl'));

test.each([
  ['a:b', /colon/],
  ['a：b', /colon/],
  ['a﹕b', /colon/],
  [' \u200b ', /letter or a digit/],
  ['x'.repeat(41), /at most 40/],
  ['<!here>', /formatting/],
  ['a\u202Eb', /control/],
  ['a\0b', /control/],
])('%j is no name', (name, reason) => expect(() => parseBotName(name)).toThrow(reason));
