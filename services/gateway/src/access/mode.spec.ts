import { expect, test } from '@jest/globals';
import { aTurn } from '../../../../test/support/examples.js';
import { gatedIn, modeOf } from './mode.js';

const allSupervised = { send: async () => 'supervised' };

test.each([
  ['bot', 'supervised'],
  ['coordinator', 'auto'],
  ['engineer', 'auto'],
  ['verifier', 'auto'],
])('a %s works in %s when its person chose Supervised', async (kind, mode) =>
  expect(await modeOf(aTurn({ agent: { kind, botId: 'bot' } }), allSupervised)).toBe(mode),
);

test('in Auto the worker forwards only what may write through a connection', () =>
  expect(gatedIn('auto', [{ definition: { name: 'send' } }])).toEqual({ effects: [], tools: [], outsideWrites: true }));
