import { expect, test } from '@jest/globals';
import { Postponed } from '#contracts';
import { conditional } from './conditional.js';
import { explainFailure } from './failures.js';
import { PAGE_SIZE, pagesOf } from './pages.js';
import { waitAfter, withinRateLimits } from './rate-limits.js';

const URL_OF_ACME = 'https://github.test/repos/acme/shop/issues';
const get = (token = 'one') => ({ method: 'GET', headers: { authorization: `token ${token}` } });
const noon = Date.parse('2026-01-01T12:00:00Z');
const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(noon / 1000 + 600) };

/** A fetch that gives these answers in turn, and records what it was sent. */
function answering(...answers: Response[]) {
  const sent = [];
  return Object.assign(async (url, init) => (sent.push({ url, ...init }), answers.shift()), { sent });
}

test.each([
  ['retry-after', { 'retry-after': '90', ...spent }, 1, 90],
  ["the reset, by GitHub's clock", { ...spent, date: new Date(noon + 100_000).toUTCString() }, 1, 501],
  ['the reset, after the last request that was served', spent, 0, 601],
  ['a minute when it is not told', {}, 1, 60],
  ['longer each time', {}, 3, 240],
  ['an hour at most', {}, 30, 3600],
  ['nothing while there is quota', { ...spent, 'x-ratelimit-remaining': '1' }, 0, 0],
])('it waits for %s', (_name, headers, strikes, seconds) => {
  expect(waitAfter(new Headers(headers), strikes, noon)).toBe(seconds * 1000);
});

test.each([
  [403, 'API rate limit exceeded', { ...spent, date: new Date(noon).toUTCString() }],
  [403, 'You have exceeded a secondary rate limit', {}],
  [429, 'Too many requests', { 'retry-after': '300' }],
])("after %i %s, nothing is sent for that account's repos, and others go on", async (status, message, headers) => {
  const github = answering(Response.json({ message }, { status, headers }), Response.json([]));
  const send = withinRateLimits(github);
  await send(URL_OF_ACME, get());
  const held = await send('https://github.test/repos/Acme/docs/pulls', get('two'));
  expect(github.sent).toHaveLength(1);
  const response = { status: held.status, headers: Object.fromEntries(held.headers), data: await held.json() };
  const failure = explainFailure({ response });
  expect(failure).toBeInstanceOf(Postponed);
  expect(failure.until.getTime()).toBeGreaterThan(Date.now() + 30_000);
  expect((await send('https://github.test/repos/other/shop/issues', get('three'))).status).toBe(200);
});

test('a 403 that is no limit is passed on whole', async () => {
  const send = withinRateLimits(answering(Response.json({ message: 'Resource not accessible' }, { status: 403 })));
  expect(await (await send(URL_OF_ACME, get())).json()).toEqual({ message: 'Resource not accessible' });
});

test('a 304 gives the kept body and link, and a refusal does not', async () => {
  const headers = { etag: '"a"', link: '<next>' };
  const github = answering(
    Response.json([1], { headers }),
    ...[304, 404].map((status) => new Response(null, { status })),
  );
  const send = conditional(github);
  await send(URL_OF_ACME, get());
  const again = await send(URL_OF_ACME, get());
  expect([github.sent[1].headers['if-none-match'], again.headers.get('link'), await again.json()]).toEqual([
    '"a"',
    '<next>',
    [1],
  ]);
  expect((await send(URL_OF_ACME, get('stranger'))).status).toBe(404);
});

test('paging takes only the place from a link, and looks past a full page that has none', async () => {
  const link = '<https://elsewhere.test/?page=2&after=x&owner=evil>; rel="next", <https://a.test/?page=9>; rel="last"';
  const pages = [{ data: [1], link }, { data: Array(PAGE_SIZE).fill(2) }, { data: [3] }];
  const [asked, items] = [[], []];
  for await (const page of pagesOf(async (query) => (asked.push(query), pages.shift()), 'number')) items.push(...page);
  expect(asked).toEqual([{}, { page: '2', after: 'x' }, { page: 3 }].map((place) => ({ per_page: 100, ...place })));
  expect(items).toHaveLength(102);
});
