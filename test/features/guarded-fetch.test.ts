import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { guardedFetch, publicOr } from '#platform';
import { listening, makeCertificates, startCompanyProxy } from '../support/company.js';

const folder = mkdtempSync(join(tmpdir(), 'guarded-fetch-'));
const seen: string[] = [];
const server = createServer(async (request, response) => {
  seen.push(request.url!);
  if (request.url === '/moved') return void response.writeHead(302, { location: '/elsewhere' }).end();
  if (request.url === '/empty') return void response.writeHead(204).end();
  if (request.url === '/hang-up') return void request.socket.destroy();
  if (request.url === '/stream') return void response.write('first');
  const { method, headers } = request;
  response.end(JSON.stringify({ method, host: headers.host, key: headers['x-key'], body: await text(request) }));
});
let site, proxy, certificates, origin;

const resolve = async () => [{ address: '127.0.0.1', family: 4 }];
const network = { companyCertificates: [] };
const open = guardedFetch({ ...publicOr(['127.0.0.1']), resolve, network });

beforeAll(async () => {
  const { caFile, tls } = makeCertificates(folder);
  certificates = [readFileSync(caFile, 'utf8')];
  [site, proxy] = [await listening(server), await startCompanyProxy(tls)];
  origin = `http://app.site.test:${site.port}`;
});

afterAll(() => {
  site.stop();
  proxy.stop();
  rmSync(folder, { recursive: true });
});

test('a request goes to the address that was checked, under its own name', async () => {
  const response = await open(`${origin}/echo`, { method: 'POST', headers: { 'x-key': 'k' }, body: 'héllo' });
  expect(await response.json()).toEqual({ method: 'POST', host: new URL(origin).host, key: 'k', body: 'héllo' });
  expect((await open(`${origin}/empty`)).status).toBe(204);
});

test('an address that the rule refuses is not dialled', async () => {
  const closed = guardedFetch({ ...publicOr([]), resolve, network });
  await expect(closed(`${origin}/refused`)).rejects.toMatchObject({ reason: 'refused' });
  expect(seen).not.toContain('/refused');
});

test('a redirect is handed back', async () => {
  const response = await open(`${origin}/moved`, { redirect: 'follow' });
  expect([response.status, response.headers.get('location')]).toEqual([302, '/elsewhere']);
  expect(seen).not.toContain('/elsewhere');
});

test('a failure after sending does not claim that nothing was sent', async () => {
  const error = await open(`${origin}/hang-up`).catch((error) => error);
  expect(error.message).toContain('closed the connection');
  expect(error.reason).toBeUndefined();
});

test('an answer streams, and its signal ends it', async () => {
  const stop = new AbortController();
  const arrived = once(server, 'request');
  const reader = (await open(`${origin}/stream`, { signal: stop.signal })).body!.getReader();
  expect(Buffer.from((await reader.read()).value!).toString()).toBe('first');
  const closed = once((await arrived)[1], 'close');
  stop.abort(new Error('Enough.'));
  await expect(reader.read()).rejects.toThrow('Enough.');
  await closed;
});

test('a lookup that never ends does not outlast the signal', async () => {
  const stop = new AbortController();
  const stuck = guardedFetch({ ...publicOr([]), resolve: () => new Promise(() => undefined), network });
  const fetched = stuck(origin, { signal: stop.signal });
  stop.abort(new Error('Enough.'));
  await expect(fetched).rejects.toThrow('Enough.');
});

test("the company's CA is trusted, and an unknown one is not", async () => {
  const url = `https://app.site.test:${proxy.ports.secure}/x`;
  await expect(open(url)).rejects.toMatchObject({ reason: 'tls' });
  const trusting = guardedFetch({ mayReach: () => true, resolve, network: { companyCertificates: certificates } });
  expect(await (await trusting(url)).text()).toContain('Hello from app.site.test');
});

test("a name that only the company's proxy knows goes through it", async () => {
  const behind = guardedFetch({
    ...publicOr([]),
    resolve: async () => [],
    network: { companyCertificates: certificates, proxy: { url: proxy.url, by: 'name', except: [] } },
  });
  expect(await (await behind('https://app.site.test/a')).text()).toBe('Hello from app.site.test/a');
  expect(await (await behind('http://app.site.test/b')).text()).toBe('Hello from app.site.test/b');
  await expect(behind('http://wiki.internal/')).rejects.toMatchObject({ reason: 'unknown-name' });
  expect(proxy.asked).toEqual(['CONNECT app.site.test:443', 'GET http://app.site.test/b']);
});
