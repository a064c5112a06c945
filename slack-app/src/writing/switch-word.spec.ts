import { expect, test } from '@jest/globals';
import { switchWordIn } from './switch-word.js';

const wordIn = (text, direct = true, attachments = []) =>
  switchWordIn({ text, attachments }, { direct, appUser: 'app' });

test.each(['pause', ' PAUSE! ', 'Pause.', '\u00a0“pause”…', '`pause`', '*pause*', '/pause', '<@app>: pause'])(
  '%j in a DM is the word',
  (text) => expect(wordIn(text)).toBe('pause'),
);

test.each(['pause the build', 'paused', 'do not pause', 'pause resume', '<@ben> pause', ':pause_button:', ''])(
  '%j is an ordinary message',
  (text) => expect(wordIn(text)).toBeUndefined(),
);

test('in a channel it needs a mention, before or after', () => {
  expect(wordIn('resume', false)).toBeUndefined();
  expect(wordIn('<@app> Resume', false)).toBe('resume');
  expect(wordIn('resume, <@app|Adjutant>!', false)).toBe('resume');
});

test('with an attachment it is a request about that', () => expect(wordIn('resume', true, ['a CV'])).toBeUndefined());
