import { afterEach, expect, jest, test } from '@jest/globals';
import { sourceOf } from './describe-file.js';
import { download } from './download.js';
import { isFileHost } from './file-host.js';

const apiUrl = 'https://slack.example/api';
const url = 'https://slack.example/files-pri/F1/a';
const redirect = (location) => new Response(null, { status: 302, headers: { location } });
const html = (headers = {}) => new Response('<html>', { headers: { 'content-type': 'text/html', ...headers } });
const get = (file = {}) => download({ url, ...file }, { apiUrl, botToken: 'x', signal: new AbortController().signal });
const answerWith = (...answers) => jest.spyOn(globalThis, 'fetch').mockImplementation(async () => answers.shift());
afterEach(() => void jest.restoreAllMocks());

test.each([
  ['https://files.slack.com/files-pri/T-F/a', true],
  ['http://files.slack.com/files-pri/T-F/a', false],
  ['https://files.slack.com:8443/a', false],
  ['https://files.slack.com.evil.example/a', false],
  ['https://files.slack.com@evil.example/a', false],
  ['https://slack.com/api/files-x', false],
  ['nonsense', false],
])('%s may have the token: %s', (address, may) => expect(isFileHost(address, 'https://slack.com/api')).toBe(may));

test('a redirect is followed within the file host, and nowhere else', async () => {
  const fetch = answerWith(redirect('b'), redirect('https://evil.example/files-pri/c'));
  await expect(get()).rejects.toThrow('another site');
  await expect(get({ url: 'https://evil.example/files-pri/c' })).rejects.toThrow('outside Slack');
  expect(fetch.mock.calls.map(([to, { redirect }]) => [to, redirect])).toEqual([
    [url, 'manual'],
    ['https://slack.example/files-pri/F1/b', 'manual'],
  ]);
});

test('a sign-in page names the scope, and a real HTML file is kept', async () => {
  answerWith(
    html(),
    redirect('https://acme.slack.example/?redir=x'),
    html(),
    html({ 'content-disposition': 'attachment' }),
  );
  await expect(get({ size: 99 })).rejects.toThrow('files:read');
  await expect(get()).rejects.toThrow('files:read');
  expect(String(await get({ size: 6 }))).toBe('<html>');
  expect(String(await get({ size: 99 }))).toBe('<html>');
});

test.each([
  [{ mode: 'tombstone' }, 'deleted'],
  [{ mode: 'hidden_by_limit' }, 'plan'],
  [{ file_access: 'access_denied' }, 'does not let me'],
  [{ size: 10 * 1024 * 1024 + 1 }, '10 MB'],
])('a file with %j is not fetched', (file, why) => expect(() => sourceOf({ url_private: url, ...file })).toThrow(why));
