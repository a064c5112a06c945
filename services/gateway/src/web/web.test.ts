import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';
import { Settings } from '#platform';
import { aTurn } from '../../../../test/support/examples.js';
import { serve, serveJson, startSite } from '../../../../test/support/site.js';
import { until } from '../../../../test/support/until.js';
import { OutboundProxy } from '../door/outbound/outbound-proxy.js';
import { download, MAX_BYTES } from './download.js';
import { searchService } from './search-service.js';
import { WebSearch } from './web-search.js';

const redirect = (to) => (request, response) =>
  response.writeHead(302, { location: to.replace('PORT', request.socket.localPort) }).end();

async function copilotSearch(request, response) {
  if (request.headers.authorization !== 'Bearer token-of-ada') return response.writeHead(403).end();
  const server = new McpServer({ name: 'github', version: '1' });
  server.registerTool('web_search', { inputSchema: { query: z.string() } }, ({ query }) => {
    if (query === 'fail') throw new Error('No quota for token-of-ada');
    const annotations = [{ url_citation: { title: 'Otters', url: 'https://otters.example' } }];
    return { content: [{ type: 'text', text: JSON.stringify({ text: { value: `About ${query}.`, annotations } }) }] };
  });
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
  await server.connect(transport);
  await transport.handleRequest(request, response);
}

let site;
beforeAll(async () => {
  site = await startSite({
    '/page': serve('text/plain', 'Hello'),
    '/secret': serve('text/plain', 'Secret'),
    '/moved': redirect('/page'),
    '/inward': redirect('http://unlisted.test:PORT/secret'),
    '/other-scheme': redirect('data:text/plain,hello'),
    '/loop': redirect('/loop'),
    '/packed': serve('text/plain', gzipSync(Buffer.alloc(4 * MAX_BYTES, 'a')), 200, { 'content-encoding': 'gzip' }),
    '/broken': serve('text/plain', 'not gzip', 200, { 'content-encoding': 'gzip' }),
    '/endless': (_request, response) => response.write('a'),
    '/search': serveJson({ results: [{ url: 'https://a.example', title: 'A', content: 'About A' }, { url: null }] }),
    '/no-json/search': serve('text/html', 'Forbidden', 403),
    '/html/search': serve('text/html', '<p>'),
    '/res/v1/web/search': serveJson({
      type: 'search',
      web: { results: [{ url: 'https://b.example', title: 'B', description: 'About B' }] },
    }),
    '/none/res/v1/web/search': serveJson({ type: 'search' }),
    '/bad-key/res/v1/web/search': serveJson({ error: { detail: 'the-key is invalid' } }, 422),
    '/mcp/x/web_search/readonly': copilotSearch,
  });
});
afterAll(() => site.stop());

describe('a download', () => {
  // Every name leads to this test's server, and only one of them is listed.
  const resolver = { resolve: async () => [{ address: '127.0.0.1', family: 4 }] };
  const guard = new OutboundProxy(new Settings({ ADJUTANT_PRIVATE_HOSTS: 'site.test' }), resolver);
  const get = (path, signal = new AbortController().signal) =>
    download(`http://site.test:${site.port}${path}`, guard, signal);

  test('follows a redirect, and connects to the address that was checked', async () =>
    expect(await get('/moved')).toMatchObject({
      url: `http://site.test:${site.port}/page`,
      bytes: Buffer.from('Hello'),
    }));

  test('is guarded at first and at each redirect', async () => {
    await expect(get('/inward')).rejects.toThrow('unlisted.test is a private address');
    await expect(download(`${site.url}/secret`, guard, new AbortController().signal)).rejects.toThrow(
      'private address',
    );
    expect(site.requests.map(({ path }) => path)).not.toContain('/secret');
  });

  test.each([
    ['/other-scheme', 'no web address'],
    ['/loop', 'more than 10 times'],
    ['/broken', 'could not be fetched'],
  ])('of %s says what went wrong', (path, reason) => expect(get(path)).rejects.toThrow(reason));

  test('is cut at the limit, however small it came', async () => {
    const { bytes, cut } = await get('/packed');
    expect([bytes.length, cut]).toEqual([MAX_BYTES, true]);
  });

  test('ends at its deadline', async () => {
    const deadline = new AbortController();
    const failed = expect(get('/endless', deadline.signal)).rejects.toThrow('took too long');
    await until('the request', () => site.requests.at(-1).path === '/endless');
    deadline.abort();
    await failed;
  });
});

describe('a search service', () => {
  const ask = (kind, path = '') => searchService({ kind, url: site.url + path, key: 'the-key' }, 'a&format=csv');

  test('SearXNG', async () => {
    expect(await ask('searxng')).toBe('A\nhttps://a.example\nAbout A');
    expect(site.requests.at(-1).query).toEqual({ q: 'a&format=csv', format: 'json' });
    await expect(ask('searxng', '/no-json')).rejects.toThrow('search.formats');
    await expect(ask('searxng', '/html')).rejects.toThrow('could not be read');
  });

  test('Brave', async () => {
    expect(await ask('brave')).toBe('B\nhttps://b.example\nAbout B');
    expect(site.requests.at(-1).headers['x-subscription-token']).toBe('the-key');
    expect(await ask('brave', '/none')).toBe('');
    await expect(ask('brave', '/bad-key')).rejects.toThrow(/422\. The operator should check ADJUTANT_SEARCH_KEY\.$/);
  });

  test.each([
    [{ ADJUTANT_SEARCH_KIND: 'brave' }, 'ADJUTANT_SEARCH_KEY'],
    [{ ADJUTANT_SEARCH_KIND: 'searxng' }, 'ADJUTANT_SEARCH_URL'],
    [{ ADJUTANT_SEARCH_KEY: 'key' }, 'ADJUTANT_SEARCH_KIND'],
  ])('%j needs %s', (env, needed) => expect(() => new Settings(env)).toThrow(`${needed} must be set`));
});

describe("the payer's search", () => {
  const payerOf = ({ requester: login }) =>
    login === 'cy' ? { kind: 'provider' } : { kind: 'seat', login, personId: login };
  const send = async ({ data: { turn, payer } }) =>
    turn ? { payer: payerOf(turn) } : { token: `token-of-${payer.login}`, apiUrl: site.url };
  const web = new WebSearch(new Settings({}), { send });

  test('is offered only to a plan that lists it, which is asked once', async () => {
    const offers = () => Promise.all(['ada', 'ben', 'cy'].map((requester) => web.isOffered(aTurn({ requester }))));
    const posts = () => site.requests.filter(({ headers }) => headers['content-length']).length;
    expect(await offers()).toEqual([true, false, false]);
    const asked = posts();
    await offers();
    expect(posts()).toBe(asked);
  });

  test('gives an answer with its sources, and never the token', async () => {
    expect(await web.search(aTurn(), 'otters')).toBe('About otters.\n- Otters: https://otters.example');
    await expect(web.search(aTurn(), 'fail')).rejects.toThrow('No quota for [token]');
  });
});
