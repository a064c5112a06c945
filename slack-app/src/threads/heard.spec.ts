import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { forAll, hostileText } from '../../../test/support/hostile.js';
import { Attachment, textOfAttachment } from '../inbox/attachments.js';
import { HEARD, heardOf } from './heard.js';
import { wordsOf } from './remarks.js';

const FENCED = /^<(untrusted-\w+) source="Slack message from .*">\n[^]*?\n<\/\1>$/gm;

test('silence is no news', () => expect(heardOf([])).toBeUndefined());

test('whatever people write or call themselves stays inside its fence, within the bound', () =>
  forAll(fc.array(fc.record({ author: hostileText(300), text: hostileText(6000) }), { minLength: 1 }), (remarks) => {
    const heard = heardOf(remarks);
    expect(heard.length).toBeLessThan(HEARD.total + 1000);
    expect(heard.replace(FENCED, '')).toMatch(
      /^Said in this .*\s*(\(\d+ messages? left out here, for length\.\)\s*)?$/,
    );
  }));

test('a long thread gives its first message and its latest, and counts the rest', () => {
  const heard = heardOf(Array.from({ length: 80 }, (_, index) => ({ author: 'Ben', text: `line ${index}.` })));
  expect(heard).toMatch(/line 0\.[^]*30 messages left out[^]*line 31\.[^]*line 79\./);
  expect(heard).not.toContain('line 30.');
});

test("an app's blocks are read, without its buttons", () => {
  const mrkdwn = (text) => ({ type: 'mrkdwn', text });
  const blocks = [
    { type: 'section', text: mrkdwn('Alert: disk &gt; 90%'), fields: [mrkdwn('db-1')] },
    { type: 'actions', elements: [{ type: 'button', text: mrkdwn('Resolve') }] },
  ];
  expect(wordsOf({ bot_id: 'B2', text: 'Alert', blocks })).toBe('Alert: disk > 90%\ndb-1');
});

test('a forwarded message names its author, also when its words are only in blocks', () => {
  const elements = [
    { type: 'text', text: 'see ' },
    { type: 'link', url: 'https://a.test' },
  ];
  const blocks = [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
  const shared = { is_share: true, author_name: 'Ben', channel_name: 'ops', message_blocks: [{ message: { blocks } }] };
  expect(textOfAttachment(Attachment.parse(shared))).toBe('Forwarded message from Ben in #ops:\nsee https://a.test');
});
