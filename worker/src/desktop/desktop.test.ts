import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, expect, test } from '@jest/globals';
import { DESKTOP_PROGRAMS } from '#worker-protocol';
import { BrowserProxy } from './browser-proxy.js';
import { findPrograms } from './programs.js';

const folder = mkdtempSync(join(tmpdir(), 'desktop-'));
const gateway = createServer();
afterAll(() => {
  gateway.close();
  rmSync(folder, { recursive: true });
});

test('programs come from the system, else from the cache, and otherwise the reason is told', () => {
  const [system, cache] = [join(folder, 'system'), join(folder, 'cache')];
  const write = (path, content = '') => (mkdirSync(dirname(path), { recursive: true }), writeFileSync(path, content));
  const install = (root) => Object.values(DESKTOP_PROGRAMS).forEach((path) => write(join(root, path)));
  const find = () => findPrograms(system, cache);
  write(join(system, DESKTOP_PROGRAMS.browser));
  expect(find).toThrow('not installed');
  mkdirSync(cache);
  expect(find).toThrow('not here yet');
  write(join(cache, 'problem'), 'No mirror answers.');
  expect(find).toThrow('no desktop. No mirror answers.');
  install(join(cache, 'programs'));
  expect(find().root).toBe(join(cache, 'programs'));
  install(system);
  expect(find()).toEqual({ root: system, variables: {} });
});

test("the browser's requests carry the newest key that is still lent, and go nowhere without one", async () => {
  const keyOf = ({ headers }) => atob(headers['proxy-authorization'].split(' ')[1]);
  gateway.on('request', (asked, answer) => answer.writeHead(keyOf(asked) === 'turn:old' ? 407 : 200).end(keyOf(asked)));
  gateway.on('connect', (asked, socket) => socket.end(`HTTP/1.1 200 OK\r\n\r\n${keyOf(asked)}`));
  await once(gateway.listen(join(folder, 'gateway.sock')), 'listening');
  const proxy = new BrowserProxy(join(folder, 'gateway.sock'));
  const address = { host: '127.0.0.1', port: await proxy.listen(), agent: false };
  const get = async (path = 'http://site.test/') => {
    const [answer] = await once(request({ ...address, path }).end(), 'response');
    return `${answer.statusCode} ${await text(answer)}`;
  };
  const tunnel = async () => {
    const asked = request({ ...address, method: 'CONNECT', path: 'site.test:443' }).end();
    const [answer, socket, head] = await once(asked, 'connect');
    return `${answer.statusCode} ${head}${await text(socket)}`;
  };

  expect([await get(), await tunnel()]).toEqual([expect.stringMatching(/^503 .*only while/), '503 ']);
  const [, takeBack] = [proxy.lend('first'), proxy.lend('second')];
  expect([await get(), await tunnel()]).toEqual(['200 turn:second', '200 turn:second']);
  takeBack();
  expect(await get()).toBe('200 turn:first');
  expect(await get('/tools')).toMatch(/^503/);
  proxy.lend('old');
  expect(await get()).toMatch(/^503/);
});
