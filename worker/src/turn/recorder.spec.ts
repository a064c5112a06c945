import { expect, test } from '@jest/globals';
import { replyIn } from '#contracts';
import { FromWorker, MAX_TEXT } from '#worker-protocol';
import { Recorder } from './recorder.js';

function record(act) {
  const sent = [];
  const send = async (message) => void sent.push(FromWorker.parse({ ...message, number: 0 }));
  const recorder = new Recorder({ turnId: 'turn', key: 'the-key' }, { report: send, stream: send });
  act(recorder);
  recorder.end({ status: 'finished' });
  const entries = sent.flatMap(({ entry }) => entry ?? []);
  const deltas = sent.filter(({ type }) => type === 'delta');
  const streamed = deltas.reduce(
    (text, delta) => text.slice(0, delta.offset).padEnd(delta.offset, '?') + delta.text,
    '',
  );
  return { entries, streamed, reply: replyIn(entries) };
}

test('offsets count into the whole reply, across messages and silent steps', () => {
  const { streamed, reply } = record((recorder) => {
    recorder.write('a', 'One ');
    recorder.write('a', 'two');
    recorder.say('One two.');
    recorder.say('');
    recorder.write('b', 'Three');
    recorder.write('b', ', cut short');
  });
  expect([streamed, reply]).toEqual(['One two.\n\nThree, cut short', 'One two.\n\nThree, cut short']);
});

test('a draft that the model starts over is replaced', () => {
  const { streamed, reply } = record((recorder) => {
    recorder.say('First.');
    recorder.write('a', 'A false start');
    recorder.write('b', 'Another');
    recorder.say('Second.');
  });
  expect([streamed, reply]).toEqual(['First.\n\nSecond.', 'First.\n\nSecond.']);
});

test('a long message is split between characters and loses nothing', () => {
  const text = `x${'😀'.repeat(MAX_TEXT)}`;
  const { entries, streamed, reply } = record((recorder) => recorder.say(text));
  expect(entries.map((entry) => entry.text.isWellFormed())).toEqual([true, true, true]);
  expect([streamed, reply]).toEqual([text, text]);
});

test("output keeps its end, and never the turn's key", () => {
  const output = `${'x'.repeat(MAX_TEXT)} sent the-key`;
  const { entries } = record((recorder) => {
    recorder.tool({ name: 'bash', input: 'echo the-key', output, ok: true });
    recorder.setup({ name: 'Setup', output, ok: true });
  });
  expect(entries.map((entry) => entry.output.slice(-15))).toEqual(['sent [turn key]', 'sent [turn key]']);
  expect(entries[0].input).toBe('echo [turn key]');
});
