import { expect, test } from '@jest/globals';
import { ScreenAction } from '#worker-protocol';
import { perform } from './actions.js';
import { chunksOf, foreignIn } from './keymap.js';

const key = (name) => ({ action: 'key', key: name });

/** `during` runs within the first command. */
async function play(actions, during = (_controls, _signal) => undefined) {
  const controls = { cancel: new AbortController(), interrupt: new AbortController() };
  const commands = [];
  const hands = {
    loadKeymap: async () => undefined,
    async xdotool(args, { text, signal } = {}) {
      if (commands.push({ line: args.join(' '), text }) === 1) during(controls, signal);
      return '';
    },
  };
  const signals = { cancelled: controls.cancel.signal, interrupted: controls.interrupt.signal };
  return {
    ...(await perform(
      actions.map((one) => ScreenAction.parse(one)),
      hands,
      signals,
    )),
    commands,
  };
}

const RELEASE = { line: expect.stringMatching(/^keyup .* 255 mouseup 1 mouseup 2 mouseup 3$/) };

test('text is never an argument, and goes in chunks of 100', async () => {
  const text = '--window 1 exec id '.repeat(12);
  const { ran, commands } = await play([{ action: 'type', text }]);
  expect(ran).toBe(1);
  expect(commands.map((command) => command.text)).toEqual(text.match(/.{1,100}/g));
  expect(commands.map(({ line }) => line).join()).not.toMatch(/window|exec/);
});

test('the first failure ends the batch and lets go of everything', async () => {
  const outcome = await play([key('Nope'), key('a')], () => {
    throw new Error('No such key');
  });
  expect(outcome).toEqual({ ran: 0, problem: 'No such key', commands: [{ line: 'key Nope' }, RELEASE] });
});

test('a cancel stops the running command, lets go, and runs no other', async () => {
  const { ran, commands } = await play([key('a'), key('b')], ({ cancel }, signal) => {
    cancel.abort();
    signal.throwIfAborted();
  });
  expect({ ran, commands }).toEqual({ ran: 0, commands: [{ line: 'key a' }, RELEASE] });
});

test('a take-over lets the running command end, and stops before the next action or chunk', async () => {
  const takeOver = ({ interrupt }, signal) => (interrupt.abort(), signal.throwIfAborted());
  expect(await play([key('a'), key('b')], takeOver)).toMatchObject({ ran: 1, commands: [{ line: 'key a' }] });
  const typed = await play([{ action: 'type', text: 'a'.repeat(250) }], takeOver);
  expect(typed).toMatchObject({ ran: 0, commands: [{ text: 'a'.repeat(100) }] });
});

test('a chunk has no more foreign characters than there are keys', () => {
  const text = Array.from({ length: 70 }, (_, index) => String.fromCodePoint(0x1f600 + index)).join('');
  expect(chunksOf(text).join('')).toBe(text);
  expect(chunksOf(text).map((chunk) => foreignIn(chunk).length)).toEqual([33, 33, 4]);
});
