import { expect, test } from '@jest/globals';
import { KEYS, keysBetween } from './keys.js';
import { duration, EMPTY, heard, joined, readable, runningStep, unsaid } from './model.js';

const after = (...news) => news.reduce((model, one) => heard(model, { turnId: 't', ...one }), EMPTY).texts.t;
const delta = (offset, text) => ({ type: 'activity', activity: { type: 'delta', offset, text } });
const entries = (from, ...entries) => ({ type: 'entries', from, entries });
const said = (text, continues?) => ({ kind: 'message', text, continues });

test('streamed text shows until its message is stored, and never twice', () => {
  const streamed = [delta(0, 'Hel'), delta(3, 'lo.')];
  expect(unsaid(after(...streamed))).toBe('Hello.');
  expect(unsaid(after(...streamed, entries(0, said('Hello.'))))).toBe('');
  expect(unsaid(after(...streamed, entries(0, said('Hello.')), delta(6, '\n\nNext')))).toBe('Next');
});

test('a model that starts over replaces its draft, and a late viewer sees the rest', () => {
  expect(unsaid(after(delta(0, 'Wrong start'), delta(0, 'Right')))).toBe('Right');
  expect(unsaid(after(delta(40, 'the end')))).toBe('the end');
});

test('entries that come again after a reconnection count once, and parts are joined', () => {
  const parts = entries(0, said('Long '), said('message', true));
  expect(joined(after(parts, parts, entries(2, said('Next'))).entries)).toEqual([said('Long message'), said('Next')]);
});

test('a tool call shows as running until it is stored', () => {
  const step = { type: 'activity', activity: { type: 'step', count: 1, tool: 'bash' } };
  expect(runningStep(after(step))).toMatchObject({ tool: 'bash' });
  expect(runningStep(after(step, entries(0, { kind: 'tool' })))).toBeUndefined();
});

test("a call's input is shown by argument, or as it is when it was cut short", () => {
  expect(readable('{"command":"ls\\npwd","wait":[1]}')).toEqual({
    gist: 'ls\npwd',
    input: 'command: ls\npwd\nwait: [1]',
  });
  expect(readable('{"command":"l')).toEqual({ gist: '{"command":"l', input: '{"command":"l' });
});

test('times', () => {
  expect([-5, 1234, 42_900, 125_000].map(duration)).toEqual(['0.0 s', '1.2 s', '42 s', '2 min 5 s']);
});

test("a phone's edits become keys", () => {
  expect(keysBetween('a', 'aé€\n')).toEqual([0xe9, 0x010020ac, KEYS.Enter]);
  expect(keysBetween('teh', 'the')).toEqual([KEYS.Backspace, KEYS.Backspace, 0x68, 0x65]);
  expect(keysBetween('a😀', 'a')).toEqual([KEYS.Backspace]);
});
