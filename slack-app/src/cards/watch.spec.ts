import { expect, test } from '@jest/globals';
import { expectValidCard, forAll, hostileText } from '../../../test/support/hostile.js';
import { linkMessage } from './watch.js';

const link = { url: 'https://adjutant.example.org/open#secret', title: 'Scout', seconds: 300, local: false };

test('a link is valid under any title, and is only in its button', () =>
  forAll(hostileText(500), (title) => {
    const message = linkMessage({ ...link, title });
    expectValidCard([message]);
    expect(JSON.stringify(message).split(link.url)).toHaveLength(2);
    expect(message.text).not.toContain(link.url);
  }));

test('it says how long it lasts, and when it opens only on the machine itself', () => {
  expect(JSON.stringify(linkMessage(link))).toContain('within 5 minutes');
  expect(JSON.stringify(linkMessage(link))).not.toContain('ADJUTANT_PUBLIC_URL');
  expect(JSON.stringify(linkMessage({ ...link, local: true }))).toContain('ADJUTANT_PUBLIC_URL');
});
