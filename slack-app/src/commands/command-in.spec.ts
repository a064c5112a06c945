import { expect, test } from '@jest/globals';
import { commandIn } from './command-in.js';

const commands = [
  { word: 'stop' },
  { word: 'resume', needsMention: true },
  { word: 'find', argument: { usage: 'WORDS', pattern: /./, required: true } },
  { word: 'pick', argument: { usage: '[NAME]', pattern: /^\S+$/ } },
];

function read(text, direct = true, attachments = []) {
  const typed = commandIn(commands, { text, attachments }, { direct, appUser: 'app' });
  return typed && `${typed.command.word}(${typed.argument})`;
}

test.each(['stop', ' STOP! ', 'Stop.', '\u00a0“stop”…', '`stop`', '*_stop_*', '/stop', '<@app>: stop', 'stop\u200b\n'])(
  '%j is the word',
  (text) => expect(read(text)).toBe('stop()'),
);

test.each(['stop the server', 'stopped', 'do not stop', 'stop resume', '<@ben> stop', ':stop_sign:', 'stop 2', ''])(
  '%j is an ordinary message',
  (text) => expect(read(text)).toBeUndefined(),
);

test('in a channel some words need a mention, before or after', () => {
  expect(read('stop', false)).toBe('stop()');
  expect(read('resume', false)).toBeUndefined();
  expect(read('<@app> Resume', false)).toBe('resume()');
  expect(read('resume, <@app|Adjutant>!', false)).toBe('resume()');
});

test('with an attachment it is a request about that', () => expect(read('resume', true, ['a CV'])).toBeUndefined());

test.each([
  ['Find:  Tom &amp; Jerry?', 'find(Tom & Jerry)'],
  ['`pick gpt-5.4`', 'pick(gpt-5.4)'],
  ['*pick* `GPT-5.4`.', 'pick(GPT-5.4)'],
  ['find <http://setup.py|setup.py>', 'find(setup.py)'],
  ['pick ?', 'pick()'],
  ['pick a good name', undefined],
  ['find-box is broken', undefined],
  ['find', undefined],
])('%j is %s', (text, expected) => expect(read(text)).toBe(expected));
