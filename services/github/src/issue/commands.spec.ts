import { expect, test } from '@jest/globals';
import { commandIn, helpText } from './commands.js';
import { lineAddressedTo } from './mention.js';

test.each([
  ['/help', 'help'],
  ['Help!', 'help'],
  ['/deploy', 'help'],
  ['/STATUS please', 'status'],
  ['status?', 'status'],
  ['please stop', 'stop'],
  ['/stop, that is the wrong page', 'stop'],
  ['/status returns 500, fix it', undefined],
  ['stop the flicker', undefined],
  ['blue', undefined],
  ['', undefined],
])('%j is the command %s', (ask, command) => expect(commandIn(ask)).toBe(command));

test('the help mentions nobody', () => expect(lineAddressedTo('adjutant', helpText('adjutant'))).toBeUndefined());
