import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import {
  DisconnectConnector,
  IssueConnectorLink,
  RemoveMember,
  SetOAuthClientSecret,
  TestConnector,
  type Connector,
} from '#contracts';
import { Locks, Secrets, type RunningServices } from '#eventing';
import { freePort } from '../../services/cli/src/system/ports.js';
import { ConnectorsModule } from '../../services/connectors/src/index.js';
import { McpClient } from '../../services/connectors/src/mcp/mcp-client.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { Sessions } from '../../services/web/src/access/sessions.js';
import { WebModule } from '../../services/web/src/index.js';
import { launchBrowser, openPage } from '../support/browser.js';
import { failureOf, newConnector, refOf, stateOf } from '../support/connector-access.js';
import { signInBrowser } from '../support/connector-sign-in.js';
import { filesHolding } from '../support/files-holding.js';
import { startMcpMock } from '../support/mcp-mock.js';
import { startOAuthServer, type OAuthServer } from '../support/oauth-server.js';
import { startServers, type Servers } from '../support/servers.js';
import { runServices } from '../support/services.js';
import { until } from '../support/until.js';

let servers: Servers;
let env: Record<string, string>;
let identity: RunningServices;
let services: RunningServices;
const started: { stop(): unknown }[] = [];

const start = () => runServices(servers, { connectors: ConnectorsModule, web: WebModule }, env);

beforeAll(async () => {
  servers = await startServers();
  env = { ADJUTANT_CONNECTOR_HOSTS: '127.0.0.1', ADJUTANT_PORT: String(await freePort()) };
  identity = await runServices(servers, { identity: IdentityModule });
  services = await start();
});
afterEach(async () => void (await Promise.all(started.splice(0).map((one) => one.stop()))));
afterAll(async () => {
  await services.close();
  await identity.close();
  await servers.stop();
});

async function serve(options: Parameters<typeof startOAuthServer>[0] = {}, settings: Partial<Connector> = {}) {
  const [oauth, mcp] = await Promise.all([startOAuthServer(options), startMcpMock()]);
  started.push(oauth, mcp);
  oauth.protect(mcp);
  return { oauth, mcp, connector: await newConnector(services, { url: mcp.url, auth: 'oauth', ...settings }) };
}

const linkTo = async (connector: Connector) =>
  (await services.send(new IssueConnectorLink(refOf(connector, 'bob')))).url;
const signIn = async (connector: Connector) => signInBrowser().signIn(await linkTo(connector));
const state = (connector: Connector) => stateOf(services, connector, 'bob');
const call = (connector: Connector, from = services, timeoutMs = 60_000) =>
  from.get(McpClient).callTool(connector, 'bob', { name: 'write_note' }, { timeoutMs });

async function signedIn(...how: Parameters<typeof serve>) {
  const served = await serve(...how);
  await signIn(served.connector);
  return served;
}

/** Gives what lets refreshes go on. */
function holdRefreshes(oauth: OAuthServer) {
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  oauth.beforeRefresh = () => held;
  return release;
}

test('a person signs in from their browser, at the server that the resource metadata names', async () => {
  const { oauth, mcp, connector } = await serve();
  const browser = await launchBrowser();
  started.push({ stop: () => browser.close() });
  const { page, problems } = await openPage(browser, await linkTo(connector));
  await page.getByRole('heading', { name: 'Connect Notes for Bob <b>?' }).waitFor();
  expect([mcp.requests, oauth.paths]).toEqual([[], []]);

  await page.getByRole('button', { name: 'I am Bob <b>, continue' }).click();
  await page.getByRole('heading', { name: 'Notes is connected' }).waitFor();
  await page.reload();
  await page.getByRole('heading', { name: 'Notes is connected' }).waitFor();
  expect(problems).toEqual([]);
  expect(oauth.paths.filter((path) => path === '/token')).toHaveLength(1);
  expect(oauth.authorizations).toMatchObject([{ scopes: ['notes'] }]);
  expect(oauth.authorizations[0].resource!.href).toBe(mcp.url);

  await call(connector);
  expect(mcp.calls).toMatchObject([{ authorization: `Bearer ${oauth.issued[0]}` }]);
  expect([await state(connector), await stateOf(services, connector, 'ada')]).toEqual(['ready', 'connect']);
  expect(filesHolding(servers.home, oauth.issued)).toEqual([]);
});

test('the advertised registration path is the one used', async () => {
  const { oauth, connector } = await signedIn({ prefix: '/s2/oauth' });
  expect(oauth.paths.filter((path) => path.endsWith('/register'))).toEqual(['/s2/oauth/register']);
  expect(await state(connector)).toBe('ready');
});

test('five calls with an expired token, in two processes, cause one refresh', async () => {
  const { oauth, mcp, connector } = await signedIn();
  const second = await runServices(servers, { connectors: ConnectorsModule }, env, { passive: true });
  started.push({ stop: second.close });
  oauth.accessTokens.clear();
  const release = holdRefreshes(oauth);
  const before = mcp.requests.length;
  const calls = Promise.all([services, second, services, second, services].map((from) => call(connector, from)));
  await until('all five to be turned away', () => mcp.requests.length >= before + 5 && oauth.refreshes);
  release();
  await calls;
  expect([oauth.refreshes, mcp.calls.length]).toEqual([1, 5]);

  oauth.accessTokens.clear();
  await call(connector);
  expect([oauth.refreshes, mcp.calls.length]).toEqual([2, 6]);
});

test('a token near its end is renewed before it is sent', async () => {
  const { oauth, mcp, connector } = await serve();
  oauth.expiresIn = 0.001;
  await signIn(connector);
  oauth.expiresIn = 3600;
  await call(connector);
  await call(connector);
  expect(oauth.refreshes).toBe(1);
  expect(JSON.stringify(mcp.requests)).not.toContain(oauth.issued[0]);
});

test('a late invalid_grant leaves a newer sign-in alone', async () => {
  const { oauth, mcp, connector } = await signedIn();
  oauth.accessTokens.clear();
  oauth.refreshTokens.clear();
  const release = holdRefreshes(oauth);
  const waiting = call(connector);
  await until('the refresh to arrive', () => oauth.refreshes);
  await signIn(connector);
  release();
  await waiting;
  expect(mcp.calls).toMatchObject([{ authorization: `Bearer ${oauth.issued[2]}` }]);
  expect(await state(connector)).toBe('ready');
});

test('a refresh that ends after Disconnect brings nothing back', async () => {
  const { oauth, connector } = await signedIn();
  oauth.accessTokens.clear();
  const release = holdRefreshes(oauth);
  const waiting = failureOf(call(connector));
  await until('the refresh to arrive', () => oauth.refreshes);
  await services.send(new DisconnectConnector(refOf(connector, 'bob')));
  oauth.refreshTokens.add(oauth.issued[1]);
  release();
  expect(await waiting).toMatchObject({ kind: 'not-connected', mayHaveRun: false });
  expect([oauth.issued.length, await state(connector)]).toEqual([4, 'connect']);
});

test('a refresh that outlasts its call is kept for the next', async () => {
  const { oauth, mcp, connector } = await signedIn();
  oauth.accessTokens.clear();
  const release = holdRefreshes(oauth);
  await until('a call to give up on a refresh', async () => {
    expect(await failureOf(call(connector, services, 500))).toMatchObject({ kind: 'timeout', mayHaveRun: false });
    return oauth.refreshes;
  });
  release();
  await call(connector);
  expect([oauth.refreshes, mcp.calls.length]).toEqual([1, 1]);
});

test('an outage of the sign-in server costs a call, not the sign-in', async () => {
  const { oauth, connector } = await signedIn();
  oauth.accessTokens.clear();
  oauth.intercept = (_request, response) => void response.status(503).send('<html>Down</html>');
  expect(await failureOf(call(connector))).toEqual({
    kind: 'unreachable',
    message: 'The sign-in to Notes could not be renewed. Its sign-in server answered with HTTP 503.',
    mayHaveRun: false,
  });
  expect(await state(connector)).toBe('ready');
  oauth.intercept = undefined;
  await call(connector);
});

test.each([
  ['our client', (oauth: OAuthServer) => oauth.clients.clear()],
  ['the grant', (oauth: OAuthServer) => oauth.refreshTokens.clear()],
])('when the server forgets %s, Reconnect registers afresh', async (_what, forget) => {
  const { oauth, connector } = await signedIn();
  oauth.accessTokens.clear();
  forget(oauth);
  expect(await failureOf(call(connector))).toMatchObject({ kind: 'reconnect', mayHaveRun: false });
  expect(await state(connector)).toBe('reconnect');
  const asked = oauth.paths.length;
  expect(await failureOf(call(connector))).toMatchObject({ kind: 'reconnect' });
  expect(oauth.paths).toHaveLength(asked);
  expect(await services.send(new TestConnector(refOf(connector, 'bob')))).toMatchObject({ ok: false });

  await signIn(connector);
  await call(connector);
  expect(oauth.paths.filter((path) => path === '/register')).toHaveLength(2);
});

test('a half-finished sign-in survives a restart, and its code is used once', async () => {
  const { oauth, connector } = await serve();
  const browser = signInBrowser();
  const callback = await browser.consent(await browser.begin(await linkTo(connector)));
  await services.close();
  services = await start();
  await Promise.all([browser.finish(callback), browser.finish(callback)]);
  expect(oauth.paths.filter((path) => path === '/token')).toHaveLength(1);
  await call(connector);
});

test('a sign-in works in one browser, and not in one that belongs to someone else', async () => {
  const { oauth, connector } = await serve();
  const [link, own, other] = [await linkTo(connector), signInBrowser(), signInBrowser()];
  const adas = signInBrowser([(await services.get(Sessions).begin('ada', { headers: {} })).split(';')[0]]);
  await expect(adas.begin(link)).rejects.toThrow('someone else');

  const page = await own.begin(link);
  await expect(other.begin(link)).rejects.toThrow('has been used');
  expect(await own.begin(link)).toBe(page);
  const callback = await other.consent(page);
  await expect(other.finish(callback)).rejects.toThrow('another browser');
  await expect(own.finish(callback)).rejects.toThrow('expired');
  await expect(own.begin(`${link}x`)).rejects.toThrow('not valid');
  const fromElsewhere = await fetch(link, { method: 'POST', headers: { origin: oauth.origin } });
  expect(fromElsewhere.status).toBe(403);
  expect([oauth.issued, await state(connector)]).toEqual([[], 'connect']);
});

test('a sign-in that is declined, answered by another server or replaced says so', async () => {
  const { oauth, connector } = await serve();
  const browser = signInBrowser();
  const callback = await browser.consent(await browser.begin(await linkTo(connector)));
  await expect(browser.finish(`${callback}&error=access_denied`)).rejects.toThrow('Access to Notes was declined.');
  await expect(browser.finish(`${callback}&iss=https://other.test`)).rejects.toThrow('another server');
  await browser.begin(await linkTo(connector));
  await expect(browser.finish(callback)).rejects.toThrow('A newer sign-in');
  expect(oauth.issued).toEqual([]);
});

test("a server that registers nobody takes the team's own client and scopes", async () => {
  const { oauth, mcp, connector: bare } = await serve({ registers: false });
  await expect(signIn(bare)).rejects.toThrow('does not let apps register themselves');

  const connector = await newConnector(services, { url: mcp.url, auth: 'oauth', clientId: 'ours', scopes: ['a', 'b'] });
  const redirect_uris = [`http://127.0.0.1:${env.ADJUTANT_PORT}/connectors/callback`];
  oauth.clients.set('ours', { client_id: 'ours', client_secret: 'our-secret', redirect_uris });
  const setSecret = (by: string, secret: string) =>
    services.send(new SetOAuthClientSecret({ ...refOf(connector, by), secret }));
  await expect(signIn(connector)).rejects.toThrow('invalid_client');
  await expect(setSecret('bob', 'our-secret')).rejects.toThrow('owner');
  await setSecret('ada', 'our-secret');
  await signIn(connector);
  expect(oauth.authorizations.at(-1)!.scopes).toEqual(['a', 'b']);

  // Once the owner has mended the secret, nobody has to sign in again.
  oauth.accessTokens.clear();
  oauth.clients.get('ours')!.client_secret = 'new-secret';
  expect((await failureOf(call(connector))).message).toContain('should check its OAuth client');
  await setSecret('ada', 'new-secret');
  await call(connector);
});

test('a server that asks for tokens meant for another is refused', async () => {
  const { oauth, mcp, connector } = await serve();
  oauth.protect({ ...mcp, url: `${oauth.origin}/mcp` }, '/.well-known/oauth-protected-resource/mcp');
  mcp.intercept = (_request, response) => void response.sendStatus(401);
  await expect(signIn(connector)).rejects.toThrow('a sign-in to another server');
  expect(oauth.clients.size).toBe(0);
});

test('a server that asks for a token only at a call, as Google does, is found by its well-known address', async () => {
  const { oauth, mcp, connector } = await serve();
  oauth.protect(mcp, '/.well-known/oauth-protected-resource/mcp');
  const check = mcp.intercept!;
  mcp.intercept = (request, response, next) =>
    request.body?.method === 'tools/call' ? check(request, response, next) : next();
  await signIn(connector);
  oauth.accessTokens.clear();
  await call(connector);
  expect([oauth.refreshes, mcp.calls.length]).toEqual([1, 1]);
});

test('a server with no OAuth is named as such', async () => {
  const { mcp, connector } = await serve();
  mcp.intercept = undefined;
  await expect(signIn(connector)).rejects.toThrow('does not seem to offer OAuth');
});

test('a process that ends in the middle of a refresh does not hold up the others', async () => {
  const second = await runServices(servers, { connectors: ConnectorsModule }, env, { passive: true });
  await new Promise((held) => void second.get(Locks).hold('abandoned', () => new Promise(() => held(true))));
  const next = services.get(Locks).hold('abandoned', async () => 'ran');
  await second.close();
  expect(await next).toBe('ran');
});

test('a browser is sent only to a web address', async () => {
  const { oauth, connector } = await serve();
  oauth.metadata.authorization_endpoint = 'file:///authorize';
  await expect(signIn(connector)).rejects.toThrow('does not use https');
});

test('Disconnect and removal end the sign-in at the server too, and a removed member cannot finish one', async () => {
  const { oauth, connector } = await signedIn();
  await services.send(new DisconnectConnector(refOf(connector, 'bob')));
  expect(oauth.refreshTokens.size).toBe(0);

  await signIn(connector);
  const browser = signInBrowser();
  const callback = await browser.consent(await browser.begin(await linkTo(connector)));
  await services.send(new RemoveMember(connector.workspaceId, { personId: 'bob', by: 'ada' }));
  await expect(browser.finish(callback)).rejects.toThrow('no such workspace');
  await until('the sign-in to be revoked', () => !oauth.refreshTokens.size);
  const stored = () => services.get(Secrets).namesUnder(`connector.${connector.credentialsId}`);
  await until('nothing of it to be stored', async () => !(await stored()).length);
});
