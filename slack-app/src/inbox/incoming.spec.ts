import { expect, test } from '@jest/globals';
import { incomingIn } from './incoming.js';
import { plainTextOf } from './wording.js';

const read = (fields) => {
  const event = { type: 'message', channel: 'C1', user: 'ada', ts: '2.0', text: '<@app> hi', ...fields };
  return incomingIn({ type: 'event_callback', event }, 'app');
};

test.each([
  ['a DM', { channel_type: 'im', text: 'hi' }, { direct: true, addressed: true, thread: { ts: '2.0' } }],
  ['a mention', { type: 'app_mention' }, { direct: false, addressed: true }],
  ['a broadcast reply', { subtype: 'thread_broadcast', thread_ts: '1.0' }, { thread: { ts: '1.0' }, ts: '2.0' }],
  ['a plain reply', { text: 'yes', thread_ts: '1.0' }, { addressed: false }],
])('%s is read', (_name, fields, expected) => expect(read(fields)).toMatchObject(expected));

test.each([
  ['channel talk', { text: 'lunch?' }],
  ['a reply to someone else', { text: '<@ben> see', thread_ts: '1.0' }],
  ['a reply to everyone', { text: '<!here> see', thread_ts: '1.0' }],
  ['an edited mention', { type: 'app_mention', edited: { ts: '3.0' } }],
  ['an unfurl', { subtype: 'message_changed', user: undefined }],
  ['a join', { subtype: 'channel_join' }],
  ['another bot', { bot_id: 'B1' }],
  ['the app itself', { user: 'app' }],
])('%s is not', (_name, fields) => expect(read(fields)).toBeUndefined());

test('a malformed message is refused with the field at fault', () =>
  expect(() => read({ ts: 'soon' })).toThrow('ts: must be a Slack timestamp'));

test('an attachment gives its fields, or else its fallback', () => {
  const attachments = [{ fields: [{ title: 'Code', value: 500 }], fallback: 'unused' }, { fallback: 'Down' }, {}];
  expect(read({ attachments }).wording.attachments).toEqual(['Code: 500', 'Down']);
});

test.each([
  ['<@app>: ask <@U2> in <#C1|shop>, <!here>', 'ask @U2 in #shop, @here'],
  ['<@U2> and <@app|adjutant>', '@U2 and @adjutant'],
  ['<https://a.test/?b=1&amp;c=2> <https://a.test|docs>', 'https://a.test/?b=1&c=2 docs (https://a.test)'],
  ['<mailto:a@b.test|a@b.test> <http://setup.py|setup.py>', 'a@b.test setup.py'],
  ['&lt;@U2&gt; &amp;lt;', '<@U2> &lt;'],
])('%s reads as %s', (text, plain) => expect(plainTextOf({ text, attachments: [] }, 'app')).toBe(plain));
