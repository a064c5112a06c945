import { expect, test } from '@jest/globals';
import { AccessMode } from '#contracts';
import { asks, asksBeforeTool } from './policy.js';
import { wishOfRuntime, wishOfTool } from './wish.js';

test.each([
  ['read', []],
  ['edit', ['supervised']],
  ['reading-command', ['supervised']],
  ['command', ['supervised', 'auto-accept-edits']],
  ['tool', ['supervised', 'auto-accept-edits']],
])('%s is asked about in %j', (effect, modes) =>
  expect(AccessMode.options.filter((mode) => asks(mode, effect))).toEqual(modes),
);

test.each([
  [{ readOnly: true }, []],
  [{ hasOwnCard: true }, []],
  [{}, ['supervised', 'auto-accept-edits']],
])('a tool with %j is asked about in %j', (traits, modes) =>
  expect(AccessMode.options.filter((mode) => asksBeforeTool(mode, traits))).toEqual(modes),
);

test('a digest ignores the order of arguments, and how the runtime judged a command', () => {
  expect(wishOfTool('t', { a: 1, b: { c: 1, d: 2 } }).digest).toBe(wishOfTool('t', { b: { d: 2, c: 1 }, a: 1 }).digest);
  const [one, other] = ['command', 'reading-command'].map((effect) => wishOfRuntime({ effect, detail: 'ls' }));
  expect(one.digest).toBe(other.digest);
});

test('any other difference makes another digest', () => {
  const wishes = [
    wishOfTool('t', { a: [1, 2] }),
    wishOfTool('t', { a: [2, 1] }),
    wishOfTool('u', { a: [1, 2] }),
    wishOfRuntime({ effect: 'tool', detail: wishOfTool('t', { a: [1, 2] }).detail }),
    wishOfRuntime({ effect: 'command', detail: 'ls' }),
    wishOfRuntime({ effect: 'command', detail: 'ls ' }),
    wishOfRuntime({ effect: 'edit', detail: 'ls' }),
    wishOfRuntime({ effect: 'edit', detail: 'ls', fingerprint: 'other contents' }),
  ];
  expect(new Set(wishes.map(({ digest }) => digest)).size).toBe(wishes.length);
});
