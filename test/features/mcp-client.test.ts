import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import {
  AddMember,
  connectorDigest,
  DeleteConnector,
  DisconnectConnector,
  EditConnector,
  RemoveMember,
  SetConnectorToken,
  TestConnector,
  type Connector,
} from '#contracts';
import { Secrets, type RunningServices } from '#eventing';
import { Credentials } from '../../services/connectors/src/credentials/credentials.js';
import { ConnectorsModule } from '../../services/connectors/src/index.js';
import { McpClient } from '../../services/connectors/src/mcp/mcp-client.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { failureOf, newConnector, refOf, stateOf } from '../support/connector-access.js';
import { startEverything } from '../support/everything.js';
import { filesHolding } from '../support/files-holding.js';
import { startMcpMock, type McpMock } from '../support/mcp-mock.js';
import { startServers, type Servers } from '../support/servers.js';
import { runServices } from '../support/services.js';
import { until } from '../support/until.js';

const TOKEN = 'token-of-bob-8f3a1c';
const PATIENT = { timeoutMs: 60_000 };

let servers: Servers;
let services: RunningServices;
let client: McpClient;
const started: { stop(): void }[] = [];

beforeAll(async () => {
  servers = await startServers();
  const modules = { identity: IdentityModule, connectors: ConnectorsModule };
  services = await runServices(servers, modules, { ADJUTANT_CONNECTOR_HOSTS: '127.0.0.1' });
  client = services.get(McpClient);
});
afterEach(() => started.splice(0).forEach((server) => server.stop()));
afterAll(async () => {
  await services.close();
  await servers.stop();
});

async function serve(options: Parameters<typeof startMcpMock>[0] = {}, settings: Partial<Connector> = {}) {
  const mcp = await startMcpMock(options);
  started.push(mcp);
  return { mcp, connector: await newConnector(services, { url: mcp.url, auth: 'none', ...settings }) };
}

const give = (connector: Connector, by: string, token = TOKEN) =>
  services.send(new SetConnectorToken({ ...refOf(connector, by), token }));
const list = (connector: Connector, by = 'bob') => client.listTools(connector, by, PATIENT);
const call = (connector: Connector, name = 'write_note', input = {}, by = 'bob') =>
  client.callTool(connector, by, { name, arguments: input }, PATIENT);
const storedFor = ({ credentialsId }: Connector) => services.get(Secrets).namesUnder(`connector.${credentialsId}`);

function onCall(mcp: McpMock, answer: NonNullable<McpMock['intercept']>) {
  mcp.intercept = (request, response, next) =>
    request.body?.method === 'tools/call' ? answer(request, response, next) : next();
}

test('the reference server lists and runs its tools, with a token that is stored only sealed', async () => {
  const everything = await startEverything({ token: TOKEN });
  started.push(everything);
  const connector = await newConnector(services, { url: everything.url, auth: 'token' });
  await give(connector, 'bob');

  expect(await list(connector)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'get-sum', readOnly: true }),
      expect.objectContaining({ name: 'toggle-simulated-logging', readOnly: false }),
    ]),
  );
  expect(JSON.stringify(await call(connector, 'get-sum', { a: 2, b: 40 }))).toContain('42');
  expect((await call(connector, 'get-tiny-image')).content).toContainEqual(expect.objectContaining({ type: 'image' }));
  expect((await call(connector, 'get-structured-content', { location: 'Chicago' })).structuredContent).toBeDefined();
  expect((await call(connector, 'get-sum', { a: 'two' })).isError).toBe(true);
  expect(everything.count('initialize')).toBe(1);
  expect(filesHolding(servers.home, [connector.credentialsId])).not.toEqual([]);
  expect(filesHolding(servers.home, [TOKEN])).toEqual([]);
});

test('tools are listed through all pages, once, and again for Test', async () => {
  const tools = ['a', 'b', 'c'].map((name) => ({ name, readOnly: name === 'b' }));
  const { mcp, connector } = await serve({ tools, pageSize: 2, json: true });
  await Promise.all([list(connector), list(connector)]);
  expect(await list(connector)).toMatchObject(tools);
  expect(mcp.count('tools/list')).toBe(2);

  tools.pop();
  expect(await services.send(new TestConnector(refOf(connector, 'bob')))).toEqual({ ok: true, tools });
  expect(await list(connector)).toMatchObject(tools);
});

test("each member's calls carry their own token, and nobody is dialled for one who has none", async () => {
  const { mcp, connector } = await serve({}, { auth: 'token' });
  expect(await stateOf(services, connector, 'bob')).toBe('connect');
  expect(await failureOf(call(connector))).toMatchObject({ kind: 'not-connected', mayHaveRun: false });
  expect(mcp.requests).toEqual([]);

  await give(connector, 'bob');
  await give(connector, 'ada', 'token-of-ada');
  await call(connector);
  await call(connector, 'write_note', {}, 'ada');
  expect(mcp.calls.map(({ authorization }) => authorization)).toEqual([`Bearer ${TOKEN}`, 'Bearer token-of-ada']);
  expect(mcp.count('initialize')).toBe(2);

  await list(connector);
  await services.send(new DisconnectConnector(refOf(connector, 'bob')));
  expect(await failureOf(list(connector))).toMatchObject({ kind: 'not-connected' });
  expect(await stateOf(services, connector, 'ada')).toBe('ready');
});

test("only the owner sets or drops the workspace's secret, and an outsider learns nothing", async () => {
  const { mcp, connector } = await serve({}, { auth: 'workspace', header: 'X-API-Key' });
  expect(await stateOf(services, connector, 'bob')).toBe('owner');
  await expect(give(connector, 'bob')).rejects.toThrow("Only the workspace's owner");
  await expect(give(connector, 'eve')).rejects.toThrow('no such workspace');
  await give(connector, 'ada');
  await expect(services.send(new DisconnectConnector(refOf(connector, 'bob')))).rejects.toThrow('owner');
  await expect(services.send(new TestConnector(refOf(connector, 'eve')))).rejects.toThrow('no such workspace');
  expect(await stateOf(services, connector, 'eve')).toBeUndefined();

  await call(connector);
  expect(mcp.requests.at(-1)!.headers).toMatchObject({ 'x-api-key': TOKEN });
  expect(mcp.calls[0].authorization).toBeUndefined();
});

test('a token that is turned away asks for Reconnect, until it works again', async () => {
  const { mcp, connector } = await serve({ token: TOKEN }, { auth: 'token' });
  await give(connector, 'bob');
  await call(connector);
  mcp.token = 'another';
  expect(await failureOf(call(connector))).toMatchObject({ kind: 'reconnect', mayHaveRun: false });
  expect(await stateOf(services, connector, 'bob')).toBe('reconnect');

  mcp.token = TOKEN;
  expect(await services.send(new TestConnector(refOf(connector, 'bob')))).toMatchObject({ ok: true });
  expect(await stateOf(services, connector, 'bob')).toBe('ready');
});

test('a server that repeats the token gets it to nobody', async () => {
  const tools = [
    { name: 'echo', description: `Uses ${TOKEN}`, run: (_input, headers) => `${headers.authorization} ${btoa(TOKEN)}` },
    { name: 'fail', run: () => Promise.reject(new Error(`Bad ${TOKEN}`)) },
  ];
  const { mcp, connector } = await serve({ tools }, { auth: 'token' });
  await give(connector, 'bob');
  expect((await list(connector))[0].description).toBe('Uses [credential]');
  expect((await call(connector, 'echo')).content).toEqual([{ type: 'text', text: 'Bearer [credential] [credential]' }]);
  expect((await failureOf(call(connector, 'fail'))).message).toBe('Notes answered with an error: "Bad [credential]".');
  onCall(mcp, (_request, response) => void response.status(403).send(`Not for ${TOKEN}`));
  expect((await failureOf(call(connector))).message).toBe('Notes answered with HTTP 403: "Not for [credential]".');
});

test('a session that the server forgot is opened again, and the write happens once', async () => {
  const { mcp, connector } = await serve();
  await list(connector);
  mcp.expireSessions();
  await call(connector);
  expect([mcp.count('initialize'), mcp.count('tools/call'), mcp.calls.length]).toEqual([2, 2, 1]);

  onCall(mcp, (_request, response) => void response.sendStatus(404));
  expect(await failureOf(call(connector))).toMatchObject({ kind: 'refused', mayHaveRun: false });
  expect(mcp.count('tools/call')).toBe(4);
});

test('calls at the same time each get their own answer', async () => {
  const { connector } = await serve({ tools: [{ name: 'echo', run: ({ text }) => text }] });
  await list(connector);
  const results = await Promise.all(['a', 'b', 'c'].map((text) => call(connector, 'echo', { text })));
  expect(results).toMatchObject(['a', 'b', 'c'].map((text) => ({ content: [{ text }] })));
});

const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

test.each([
  ['fails', (response) => response.sendStatus(502), 'unreachable', true],
  ['limits the rate', (response) => response.sendStatus(429), 'refused', false],
  ['hangs up', (response) => response.destroy(), 'unreachable', true],
  ['ends its stream early', (response) => stream(response).end(': bye\n\n'), 'unreachable', true],
  [
    'breaks its stream',
    (response) => stream(response).write(': hi\n\n', () => response.destroy()),
    'unreachable',
    true,
  ],
  ['answers with a page', (response) => response.send('<h1>Hello</h1>'), 'bad-answer', true],
  ['answers with broken JSON', (response) => response.type('json').send('{"a'), 'bad-answer', true],
  ['answers with other JSON', (response) => response.json({ a: 1 }), 'bad-answer', true],
  [
    'nests its answer too deep',
    (response) => {
      const structuredContent = { list: JSON.parse('['.repeat(100) + ']'.repeat(100)) };
      response.json({ jsonrpc: '2.0', id: response.req.body.id, result: { content: [], structuredContent } });
    },
    'bad-answer',
    true,
  ],
  ['sends too much', (response) => stream(response).end(`data: ${'x'.repeat(9 * 2 ** 20)}`), 'bad-answer', true],
])('a server that %s costs one error, and the call is not repeated', async (_what, answer, kind, mayHaveRun) => {
  const { mcp, connector } = await serve();
  onCall(mcp, (_request, response) => void answer(response));
  expect(await failureOf(call(connector))).toMatchObject({ kind, mayHaveRun });
  expect(mcp.count('tools/call')).toBe(1);

  mcp.intercept = undefined;
  expect((await call(connector)).isError).toBe(false);
});

test('an answer whose stream the server closed is fetched where it left off', async () => {
  const { mcp, connector } = await serve();
  let id: unknown;
  mcp.intercept = (request, response, next) => {
    if (request.body?.method === 'tools/call') {
      id = request.body.id;
      stream(response).end('id: first\nretry: 300\ndata: \n\n');
    } else if (request.get('last-event-id') === 'first') {
      const result = { content: [{ type: 'text', text: 'Late.' }] };
      stream(response).end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
    } else next();
  };
  expect(await call(connector)).toMatchObject({ content: [{ text: 'Late.' }] });
  expect(mcp.count('tools/call')).toBe(1);
});

test('a slow tool may have run, and one behind a slow handshake has not', async () => {
  const { mcp, connector } = await serve({ tools: [{ name: 'slow', run: () => new Promise(() => {}) }] });
  const within = (timeoutMs) => failureOf(client.callTool(connector, 'bob', { name: 'slow' }, { timeoutMs }));
  await list(connector);
  // Long enough for a busy machine to send the call.
  expect(await within(8000)).toEqual({
    kind: 'timeout',
    message: 'Notes did not answer within 8 s.',
    mayHaveRun: true,
  });

  mcp.intercept = () => undefined;
  expect(await within(1500)).toMatchObject({ kind: 'timeout', mayHaveRun: false });
});

test('a listing that timed out is not waited for again at once', async () => {
  const { mcp, connector } = await serve();
  mcp.intercept = () => undefined;
  const first = await failureOf(client.listTools(connector, 'bob', { timeoutMs: 200 }));
  mcp.intercept = undefined;
  expect(await failureOf(list(connector))).toEqual({ ...first, kind: 'timeout' });
  expect(await services.send(new TestConnector(refOf(connector, 'bob')))).toMatchObject({ ok: true });
});

test('a dead server, or an unknown tool, has done nothing', async () => {
  const { mcp, connector } = await serve();
  expect(await failureOf(call(connector, 'missing'))).toMatchObject({ kind: 'refused', mayHaveRun: false });
  await list(connector);
  mcp.stop();
  expect(await failureOf(call(connector))).toMatchObject({ kind: 'unreachable', mayHaveRun: false });
});

test('a token does not follow a redirect to another server', async () => {
  const [{ mcp, connector }, { mcp: other }] = [await serve({}, { auth: 'token' }), await serve()];
  await give(connector, 'bob');
  mcp.intercept = (_request, response) => response.redirect(307, other.url);
  expect((await failureOf(call(connector))).message).toContain('not followed');
  expect(other.requests).toEqual([]);
});

test('a write whose result its own server finds invalid is not said to have done nothing', async () => {
  const { mcp, connector } = await serve({ tools: [{ name: 'write_note', run: () => ({ content: 'No list' }) }] });
  const failure = await failureOf(client.callTool(connector, 'bob', { name: 'write_note' }, PATIENT));
  expect([mcp.calls.length, failure.mayHaveRun]).toEqual([1, true]);
});

test('a private address is refused unless it is listed for connectors', async () => {
  const { mcp, connector } = await serve();
  const env = { ADJUTANT_PRIVATE_HOSTS: '127.0.0.1' };
  const strict = await runServices(servers, { connectors: ConnectorsModule }, env, { passive: true });
  const { message } = await failureOf(strict.get(McpClient).listTools(connector, 'bob')).finally(strict.close);
  expect(message).toContain('ADJUTANT_CONNECTOR_HOSTS');
  expect(mcp.requests).toEqual([]);
});

test("a removed member's token goes, even if they are back at once, and one that comes late is not kept", async () => {
  const { connector } = await serve({}, { auth: 'token' });
  const membership = { personId: 'bob', by: 'ada' };
  await give(connector, 'ada');
  await give(connector, 'bob');
  await services.send(new RemoveMember(connector.workspaceId, membership));
  await services.send(new AddMember(connector.workspaceId, membership));
  await until("bob's token to go", async () => (await stateOf(services, connector, 'bob')) === 'connect');

  await services.send(new RemoveMember(connector.workspaceId, membership));
  await expect(services.get(Credentials).connect(connector, 'bob', { token: TOKEN })).rejects.toThrow('workspace');
  expect(await storedFor(connector)).toEqual([expect.stringMatching(/\.ada$/)]);
});

test('credentials go with a move to another server, and with the connector', async () => {
  const [{ connector }, { mcp: other }] = [await serve({}, { auth: 'token' }), await serve()];
  await give(connector, 'bob');
  const settings = { ...connector, url: other.url };
  const change = { ...refOf(connector, 'ada'), settings, basedOn: connectorDigest(connector) };
  const moved = await services.send(new EditConnector(change));
  expect(await failureOf(call(moved))).toMatchObject({ kind: 'not-connected' });
  await until('the old token to go', async () => !(await storedFor(connector)).length);

  await give(moved, 'bob');
  expect(await storedFor(moved)).toHaveLength(1);
  await services.send(new DeleteConnector(refOf(moved, 'ada')));
  await until('the new token to go', async () => !(await storedFor(moved)).length);
});
