import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { packageRoot, Settings } from '#platform';
import { listening, makeCertificates, startCompanyProxy } from '../../../../../test/support/company.js';
import { download } from '../../web/download.js';
import { OutboundProxy } from './outbound-proxy.js';

const folder = mkdtempSync(join(tmpdir(), 'company-'));
const { caFile, tls } = makeCertificates(folder);
let company;
beforeAll(async () => void (company = await startCompanyProxy(tls)));
beforeEach(() => void (company.asked.length = 0));
afterAll(() => {
  company.stop();
  rmSync(folder, { recursive: true });
});

// The first is a documentation address, which only the test's proxy is ever told.
const ADDRESSES = { 'www.site.test': '192.0.2.10', 'near.site.test': '127.0.0.1', 'inner.site.test': '127.0.0.1' };
const resolver = { resolve: async (host) => (ADDRESSES[host] ? [{ address: ADDRESSES[host], family: 4 }] : []) };
const variables = (env = {}) => ({
  ADJUTANT_PROXY: company.url,
  ADJUTANT_CA_FILE: caFile,
  ADJUTANT_PRIVATE_HOSTS: 'www.site.test,near.site.test',
  ...env,
});
const guard = (env = {}) => new OutboundProxy(new Settings(variables(env)), resolver);
const get = async (url, env = {}) => (await download(url, guard(env), new AbortController().signal)).bytes.toString();
const BY_NAME = { ADJUTANT_PROXY_BY: 'name' };

test.each([
  ['https', {}, 'CONNECT 192.0.2.10:443'],
  ['http', {}, 'CONNECT 192.0.2.10:80'],
  ['https', BY_NAME, 'CONNECT www.site.test:443'],
  ['http', BY_NAME, 'GET http://www.site.test/page'],
])('%s with %j asks the proxy %s, for a download and for a computer', async (scheme, env, asked) => {
  const url = `${scheme}://www.site.test/page`;
  expect(await get(url, env)).toBe('Hello from www.site.test/page');
  const outbound = guard(env);
  const door = await listening(
    createServer((...exchange) => void outbound.forward(...exchange)).on(
      'connect',
      (...tunnel) => void outbound.tunnel(...tunnel),
    ),
  );
  const flags = ['-q', '-sS', '--cacert', caFile, '--noproxy', '', '-x', `http://127.0.0.1:${door.port}`, url];
  const { stdout } = await promisify(execFile)('curl', flags).finally(door.stop);
  expect([stdout, company.asked]).toEqual(['Hello from www.site.test/page', [asked, asked]]);
});

test.each([{}, BY_NAME])('with %j the guard comes first, and loopback never goes to the proxy', async (env) => {
  const { secure } = company.ports;
  await expect(get(`https://inner.site.test:${secure}/`, env)).rejects.toThrow('is a private address');
  await expect(get('http://wiki/', env)).rejects.toThrow('The name wiki is not known');
  await expect(get('http://wiki.internal./', env)).rejects.toThrow('is not known');
  expect(await get(`https://near.site.test:${secure}/`, env)).toContain('Hello');
  expect(company.asked).toEqual([]);
});

test('a name that only the proxy knows needs the operator to say so', async () => {
  const url = 'https://far.site.test/';
  await expect(get(url)).rejects.toThrow('is not known');
  await expect(get(url, { ...BY_NAME, ADJUTANT_NO_PROXY: '.site.test' })).rejects.toThrow('is not known');
  expect(await get(url, BY_NAME)).toBe('Hello from far.site.test/');
});

test('a failure names its cause, and not the login', async () => {
  const url = 'https://www.site.test/';
  await expect(get(url, { ADJUTANT_CA_FILE: '' })).rejects.toThrow(/certificate/);
  await expect(get(url, { ADJUTANT_PROXY: company.url.replace('p%40ss', 'wrong') })).rejects.toThrow(
    "The company's proxy did not open www.site.test (407). An operator can check the login in ADJUTANT_PROXY.",
  );
});

test("the services' own calls use the proxy and the CA", async () => {
  const program = `
    import { joinCompanyNetwork, Settings } from '#platform';
    joinCompanyNetwork(new Settings(process.env));
    for (const url of ['https://api.site.test/', 'http://api.site.test/', 'https://127.0.0.1:${company.ports.secure}/'])
      console.log((await fetch(url)).status);
    process.exit();`;
  const options = { cwd: packageRoot(), env: variables() };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], options);
  expect([stdout, company.asked]).toEqual([
    '200\n200\n200\n',
    ['CONNECT api.site.test:443', 'GET http://api.site.test/'],
  ]);
});
