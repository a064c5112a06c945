import { expect, test } from '@jest/globals';
import { sourceFrom, timingFrom } from './fields.js';

const connector = 'c';

test.each([
  ['ci', { branch: ' refs/heads/release/1 ' }, { branch: 'release/1' }],
  ['github-issues', { query: 'label:“good first”' }, { query: 'label:"good first"' }],
  ['jira-issues', { query: 'q', site: 'Acme' }, { site: 'acme.atlassian.net' }],
  ['jira-issues', { query: 'q', site: 'https://acme.atlassian.net/browse/SHOP-1' }, { site: 'acme.atlassian.net' }],
])('%s takes %j', (kind, fields, wanted) => {
  expect(sourceFrom(kind, { connector, ...fields })).toMatchObject(wanted);
});

test.each([
  ['ci', { branch: 'release/*' }, 'bad-branch'],
  ['ci', { branch: 'main, dev' }, 'bad-branch'],
  ['github-issues', { query: ' ' }, 'bad-query'],
  ['github-issues', { query: 'q'.repeat(1001) }, 'bad-query'],
  ['jira-issues', { query: 'q', site: 'me@acme.example' }, 'bad-site'],
  ['schedule', {}, 'bad-prompt'],
])('%s refuses bad field %#', (kind, fields, code) => {
  expect(() => sourceFrom(kind, { connector, ...fields })).toThrow(expect.objectContaining({ code }));
});

test('a poll comes every five minutes unless told, and every minute at most', () => {
  expect([undefined, '1', '10 min'].map((minutes) => timingFrom('ci', { minutes }).minutes)).toEqual([5, 1, 10]);
  for (const minutes of ['0', '0.5', '-1', '2h', '1441']) {
    expect(() => timingFrom('ci', { minutes })).toThrow('from 1 to 1440');
  }
});
