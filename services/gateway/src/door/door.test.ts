import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import { WebSocket } from 'ws';
import { z } from 'zod';
import { endTurn, IdentifyComputer, ReportUsage, screenSubjects, SetCaps, StopComputer } from '#contracts';
import { Buckets, handler, Live } from '#eventing';
import { Rates } from '#platform';
import { MAX_TEXT, PROTOCOL } from '#worker-protocol';
import { startDoor } from '../../../../test/support/door.js';
import { useUp } from '../../../../test/support/rates.js';
import { until } from '../../../../test/support/until.js';
import { MAX_CALLS_AT_ONCE } from './model/gate.js';
import { Resolver } from './outbound/outbound-proxy.js';
import { listenIn } from './socket-file.js';

// The test plays the workers itself, so that it can also say what a real one never would.
const stopped = [];
@Module({
  providers: [
    handler(IdentifyComputer, async ({ data }) => /^credential-of-(.+)/.exec(data.credential)?.[1]),
    handler(StopComputer, async ({ streamId }) => ({ sequence: stopped.push(streamId), events: [] })),
  ],
})
class Computers {}

let door;
const sockets = [];
beforeAll(async () => {
  door = await startDoor({ computers: Computers });
});
afterEach(() => sockets.splice(0).forEach((socket) => socket.terminate()));
afterAll(() => door?.stop());

function dial(credential, options = {}, route = '/worker') {
  const headers = { authorization: `Bearer ${credential}` };
  const socket = new WebSocket(`ws://gateway${route}`, {
    createConnection: () => connect(door.socketPath),
    headers,
    ...options,
  });
  sockets.push(socket.on('error', () => {}));
  return socket;
}

async function worker({ computerId = randomUUID(), autoPong = true, ...hello } = {}) {
  const socket = dial(`credential-of-${computerId}`, { autoPong });
  const heard = [];
  socket.on('message', (data) => heard.push(JSON.parse(data)));
  await once(socket, 'open');
  const say = (message) => socket.send(typeof message === 'string' ? message : JSON.stringify(message));
  const hears = async (type) => {
    const message = await until(type, () => heard.find((candidate) => candidate.type === type));
    return heard.splice(heard.indexOf(message), 1)[0];
  };
  say({ type: 'hello', protocol: PROTOCOL, workerRun: 'first', turns: [], ...hello });
  return { computerId, heard, say, hears };
}

async function running(options = {}) {
  const line = await worker(options);
  const turn = await door.startTurn('Hello', { computerId: line.computerId });
  const start = await line.hears('start');
  return { ...line, turn, start, key: start.key };
}

const said = (turn, number, words, index = number) => ({
  ...{ type: 'entry', number, turnId: turn.id, index },
  entry: { kind: 'message', text: words },
});
const finished = (turn, number) => ({ type: 'ended', number, turnId: turn.id, ending: { status: 'finished' } });
const basic = (key) => `Basic ${btoa(`turn:${key}`)}`;

async function open(path, { key, body, ...options } = {}) {
  const method = body === undefined ? 'GET' : 'POST';
  const headers = key ? { authorization: `Bearer ${key}` } : {};
  const sent = request({ socketPath: door.socketPath, path, method, headers, agent: false, ...options });
  const [response] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
  return response.on('error', () => {});
}
async function ask(path, options) {
  const response = await open(path, options);
  return { status: response.statusCode, headers: response.headers, text: await text(response) };
}

const COMPLETIONS = '/model/chat/completions';
const question = { model: 'the-dearest', messages: [{ role: 'user', content: 'Hi' }] };
const listProjects = { callId: '1', name: 'list_projects', input: {} };

describe('screens', () => {
  const askFor = (computerId) =>
    until('an answer', () => door.get(Live).request(screenSubjects.ask(computerId), 'tab', z.string(), 10_000));

  test('an older worker is known to be too old', async () => {
    expect(await askFor((await worker()).computerId)).toBe('too-old');
  });

  test('a worker can answer only a stream that was asked of its own computer', async () => {
    const { computerId, hears } = await worker({ showsScreens: true });
    const claims = [];
    const stop = door
      .get(Live)
      .listen(screenSubjects.claim(computerId, 'tab'), z.string(), (id) => void claims.push(id));
    expect(await askFor(computerId)).toBe('dialling');
    expect((await hears('show-screen')).viewerId).toBe('tab');
    const refusalOf = async (credential, viewerId) =>
      (await once(dial(credential, {}, `/screens/${viewerId}`), 'error'))[0].message;
    expect(await refusalOf('nonsense', 'tab')).toContain('401');
    expect(await refusalOf('credential-of-other', 'tab')).toContain('404');
    expect(await refusalOf(`credential-of-${computerId}`, '*')).toContain('404');
    expect(claims).toHaveLength(0);
    // Its own reaches the viewer, who here has left.
    expect(await refusalOf(`credential-of-${computerId}`, 'tab')).toContain('404');
    expect(claims).toHaveLength(1);
    stop();
  });
});

describe('keys', () => {
  test("a turn's key works until the turn ends, and is stored only as a hash", async () => {
    const { turn, key, hears } = await running();
    expect(JSON.parse((await ask('/tools', { key, body: listProjects })).text)).toMatchObject({ ok: true });
    const stored = door.get(Buckets).open('turn-keys', z.unknown());
    expect(await stored.get(key)).toBeUndefined();
    expect(JSON.stringify(await stored.values())).not.toContain(key);

    const next = await door.startTurn('Next', { computerId: turn.computerId, conversationId: turn.conversationId });
    await door.send(endTurn(turn, { status: 'stopped' }));
    for (const path of ['/tools', COMPLETIONS, '/git/acme/shop/git-upload-pack']) {
      const { status, headers } = await ask(path, { key, body: {} });
      expect([status, headers['www-authenticate']]).toEqual([401, 'Basic realm="Adjutant"']);
    }
    expect((await hears('stop')).turnId).toBe(turn.id);
    expect((await hears('start')).turnId).toBe(next.id);
  });

  test('a credential opens only the socket, and a key never does', async () => {
    const { key, computerId } = await running();
    expect((await ask('/tools', { key: `credential-of-${computerId}`, body: listProjects })).status).toBe(401);
    expect((await once(dial(key), 'error'))[0].message).toContain('401');
  });

  test('a malformed tool call is refused with the reason', async () => {
    const { key } = await running();
    expect(await ask('/tools', { key, body: '{' })).toMatchObject({ status: 400, text: 'The request is not JSON.\n' });
    expect((await ask('/tools', { key, body: { name: 'x' } })).text).toContain('callId');
    expect((await ask('/tools', { key, body: ' '.repeat(2_000_000) })).status).toBe(413);
    const deep = `{"callId":"1","name":"list_projects","input":{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}}`;
    expect(await ask('/tools', { key, body: deep })).toMatchObject({
      status: 400,
      text: 'Invalid tool call. It is nested more than 100 levels deep.\n',
    });
  });

  test('a computer that asks too fast is told the limit, and no other is', async () => {
    const [fast, other] = [await running(), await running()];
    const call = ({ key }) => ask('/tools', { key, body: listProjects });
    const aMinuteLater = useUp(door.fromGateway(Rates), 'gateway', fast.computerId, 1);
    expect((await call(fast)).status).toBe(200);
    expect(await call(fast)).toMatchObject({
      status: 429,
      headers: { 'retry-after': '60' },
      text: expect.stringContaining('6000 gateway requests'),
    });
    expect((await call(other)).status).toBe(200);
    aMinuteLater();
    expect((await call(fast)).status).toBe(200);
  });
});

describe('the model proxy', () => {
  test('adds the real key, pins the model, and has no other route', async () => {
    const { key, start } = await running();
    door.model.script = () => ({ text: 'Hello.' });
    expect((await ask(COMPLETIONS, { key, body: question })).text).toContain('Hello.');
    const headers = { authorization: `Bearer ${door.model.key}` };
    expect(door.model.requests.at(-1)).toMatchObject({ model: 'scripted', headers });
    expect((await ask('/model/embeddings', { key, body: question })).status).toBe(404);
    expect(JSON.stringify(start)).not.toContain(door.model.key);
  });

  test.each([400, 401])('passes status %i on without the key', async (status) => {
    const { key } = await running();
    door.model.script = () => ({ status, message: `Bad key ${door.model.key}` });
    const answer = await ask(COMPLETIONS, { key, body: question });
    expect(answer.status).toBe(status);
    expect(answer.text).not.toContain(door.model.key);
  });

  test.each([
    ['the caller goes', ({ response }) => response.destroy()],
    ['the turn ends', ({ turn }) => door.send(endTurn(turn, { status: 'stopped' }))],
  ])('streams, and cancels the call when %s', async (_, act) => {
    const { key, turn } = await running();
    door.model.script = () => ({ partial: 'So far' });
    const response = await open(COMPLETIONS, { key, body: question });
    expect(String((await once(response, 'data'))[0])).toContain('So far');
    await act({ response, turn });
    await door.model.requests.at(-1).closed;
  });

  const usedToday = async () => (await door.send(new ReportUsage({ personId: 'ada' }))).own.today;

  test('lets a turn make only a few calls at once, and counts those that a restart cuts off', async () => {
    const { key } = await running();
    const before = await usedToday();
    door.model.script = () => ({ partial: 'So far' });
    for (let call = 0; call < MAX_CALLS_AT_ONCE; call++) await open(COMPLETIONS, { key, body: question });
    expect((await ask(COMPLETIONS, { key, body: question })).status).toBe(429);
    const calls = before.calls + MAX_CALLS_AT_ONCE;
    await until('the calls to count', async () => (await usedToday()).calls === calls);
    await door.restart();
    const after = await usedToday();
    expect(after).toMatchObject({ calls, estimatedCalls: before.estimatedCalls + MAX_CALLS_AT_ONCE });
    expect(after.input).toBeGreaterThan(before.input);
  });

  test('makes no call at a daily cap, and pauses the turn', async () => {
    const { key, turn } = await running();
    door.model.script = () => ({ text: 'Hello.' });
    await ask(COMPLETIONS, { key, body: question });
    await door.send(new SetCaps('acme', { member: 1, by: 'ada' }));
    const made = door.model.requests.length;
    // The turn's end may close the connection before the refusal is written.
    await ask(COMPLETIONS, { key, body: question }).catch(() => undefined);
    const { status } = await door.resultOf(turn);
    await door.send(new SetCaps('acme', { by: 'ada' }));
    expect([status, door.model.requests.length]).toEqual(['paused', made]);
  });

  test("says when a turn's provider is no longer configured", async () => {
    const { key } = await running();
    await door.restart({ ADJUTANT_MODEL_URL: '', ADJUTANT_MODEL_KEY: '' });
    expect((await ask(COMPLETIONS, { key, body: question })).text).toContain('ADJUTANT_MODEL_URL is not set');
    await door.restart();
  });
});

describe('delivery', () => {
  test('a report sent again after a restart counts once, and the turn is not sent again', async () => {
    const { turn, computerId, say, hears } = await running();
    say(said(turn, 0, 'One'));
    await hears('ack');
    await door.restart();
    const again = await worker({ computerId, turns: [turn.id] });
    [said(turn, 0, 'One'), said(turn, 1, 'Two'), finished(turn, 2)].forEach(again.say);
    expect(await door.resultOf(turn)).toMatchObject({ status: 'finished', reply: 'One\n\nTwo' });
    expect(again.heard.filter(({ type }) => type === 'start')).toEqual([]);
  });

  test('a start that was lost is sent again, but never to another run of the worker', async () => {
    const { turn, computerId } = await running();
    expect((await (await worker({ computerId })).hears('start')).turnId).toBe(turn.id);
    const restarted = await worker({ computerId, workerRun: 'second' });
    expect(await door.resultOf(turn)).toMatchObject({ status: 'failed', reason: expect.stringContaining('restarted') });
    expect(restarted.heard.filter(({ type }) => type === 'start')).toEqual([]);
  });

  test('a turn with no brief fails with the reason', async () => {
    const { computerId } = await worker();
    const turn = await door.startTurn('Hello', { computerId, agent: { kind: 'bot', botId: 'gone' } });
    expect((await door.resultOf(turn)).reason).toBe('The bot of this turn no longer exists.');
  });

  test("a computer cannot speak of another's turn", async () => {
    const [owner, other] = await Promise.all([running(), running()]);
    other.say({ type: 'delta', turnId: owner.turn.id, offset: 0, text: 'Forged' });
    for (const message of [said(owner.turn, 0, 'Forged'), finished(owner.turn, 1)]) {
      other.say(message);
      expect((await other.hears('refused')).reason).toContain('no open turn');
    }
    [said(owner.turn, 0, 'Mine'), finished(owner.turn, 1)].forEach(owner.say);
    expect((await door.resultOf(owner.turn)).reply).toBe('Mine');
    expect(door.deltasOf(owner.turn)).toEqual([]);
  });

  test('a malformed message is refused with the reason, and the next is handled', async () => {
    const { turn, say, hears } = await running();
    say('not JSON');
    expect((await hears('refused')).reason).toContain('not JSON');
    say({ ...finished(turn, 0), ending: { status: 'parked' } });
    expect(await hears('refused')).toMatchObject({ number: 0, reason: expect.stringContaining('ending.status') });
    say(said(turn, 1, 'x'.repeat(MAX_TEXT + 1)));
    expect((await hears('refused')).reason).toContain('entry.text');
    say(finished(turn, 2));
    expect((await door.resultOf(turn)).status).toBe('finished');
  });

  test('live text that comes too fast is refused, and the reports are not', async () => {
    const { turn, computerId, say, hears } = await running();
    const aMinuteLater = useUp(door.fromGateway(Rates), 'liveText', computerId);
    say({ type: 'delta', turnId: turn.id, offset: 0, text: 'Hi' });
    expect((await hears('refused')).reason).toContain('60000 live updates');
    say(said(turn, 1, 'Hi'));
    say(finished(turn, 2));
    expect(await door.resultOf(turn)).toMatchObject({ status: 'finished', reply: 'Hi' });
    aMinuteLater();
  });

  test('a transcript that grows without end fails its turn', async () => {
    const { turn, say } = await running();
    for (let number = 0; number < 60; number++) say(said(turn, number, '\0'.repeat(MAX_TEXT)));
    const { status, reason, transcript } = await door.resultOf(turn);
    expect([status, reason, transcript.length]).toEqual(['failed', expect.stringContaining('10 MB'), 52]);
  });

  test('a worker of another version is stopped', async () => {
    const turn = await door.startTurn('Hello', { computerId: 'old' });
    await worker({ computerId: 'old', protocol: PROTOCOL + 1 });
    expect((await door.resultOf(turn)).reason).toContain('another version');
    expect(stopped).toContain('old');
  });

  test('a worker that is absent or deaf loses its turn and its computer, and a quiet one does not', async () => {
    await door.restart({ ADJUTANT_STALL_SECONDS: '6' });
    const quiet = await running();
    const deaf = await running({ autoPong: false });
    for (const turn of [await door.startTurn('Hello', { computerId: 'absent' }), deaf.turn]) {
      expect((await door.resultOf(turn)).reason).toBe("The agent's computer did not answer for 6 seconds.");
      expect(stopped).toContain(turn.computerId);
    }
    quiet.say(finished(quiet.turn, 0));
    expect((await door.resultOf(quiet.turn)).status).toBe('finished');
    await door.restart();
  });
});

describe('the outbound proxy', () => {
  let site, port, key, turn;
  const visits = [];
  const lookups = [];
  beforeAll(async () => {
    site = createServer(async (visit, response) => {
      visits.push({ url: visit.url, headers: visit.headers });
      response.end(`Got ${await text(visit)}`);
    });
    await once(site.listen(0, '127.0.0.1'), 'listening');
    ({ port } = site.address());
    await door.restart({ ADJUTANT_PRIVATE_HOSTS: 'listed.test' });
    // Every name leads to this test's own server.
    door.fromGateway(Resolver).resolve = async (host) => {
      lookups.push(host);
      return host === 'unknown.test' ? [] : [{ address: '127.0.0.1', family: 4 }];
    };
    ({ key, turn } = await running());
  });
  afterAll(() => {
    site.close();
    site.closeAllConnections();
  });

  const fetchVia = (host, body, password = key) =>
    ask(`http://${host}:${port}/page?q=1`, { body, headers: { 'proxy-authorization': basic(password) } });
  async function tunnelTo(path, password = key) {
    const headers = { 'proxy-authorization': basic(password) };
    const asked = request({ socketPath: door.socketPath, method: 'CONNECT', path, headers, agent: false }).end();
    const [{ statusCode: status }, socket] = await once(asked, 'connect');
    return { status, socket };
  }

  test('needs a key', async () => {
    expect((await fetchVia('listed.test', undefined, 'wrong')).status).toBe(407);
    expect((await tunnelTo(`listed.test:${port}`, 'wrong')).status).toBe(407);
  });

  test.each(['unlisted.test', '127.0.0.1', '0x7f.1', '[::ffff:127.0.0.1]'])('refuses %s', async (host) => {
    expect(await fetchVia(host)).toMatchObject({ status: 403, text: expect.stringContaining('PRIVATE_HOSTS') });
    expect((await tunnelTo(`${host}:${port}`)).status).toBe(403);
    expect(visits).toEqual([]);
  });

  test('has a rate', async () => {
    const aMinuteLater = useUp(door.fromGateway(Rates), 'outbound', turn.computerId);
    expect(await fetchVia('listed.test')).toMatchObject({
      status: 429,
      text: expect.stringContaining('30000 outbound'),
    });
    expect((await tunnelTo(`listed.test:${port}`)).status).toBe(429);
    aMinuteLater();
  });

  test('says what is wrong with a target', async () => {
    expect(await fetchVia('unknown.test')).toMatchObject({ status: 502, text: expect.stringContaining('not known') });
    expect((await tunnelTo('listed.test')).status).toBe(400);
  });

  test('reaches a listed host at the address it checked, without the key', async () => {
    lookups.length = 0;
    expect(await fetchVia('listed.test', 'a body')).toMatchObject({ status: 200, text: 'Got a body' });
    expect(lookups).toEqual(['listed.test']);
    expect(visits).toMatchObject([{ url: '/page?q=1', headers: { host: `listed.test:${port}` } }]);
    expect(visits[0].headers).not.toHaveProperty('proxy-authorization');
  });

  test('a tunnel lasts as long as its turn', async () => {
    site.keepAliveTimeout = 0;
    const { socket } = await tunnelTo(`listed.test:${port}`);
    socket.write('GET / HTTP/1.1\r\nhost: listed.test\r\n\r\n');
    expect(String((await once(socket, 'data'))[0])).toContain('200 OK');
    await Promise.all([once(socket, 'close'), door.send(endTurn(turn, { status: 'stopped' }))]);
  });
});

test('the socket opens under a long path, replaces a stale file, and leaves a live one alone', async () => {
  const folder = join(door.home, 'long'.repeat(40));
  await mkdir(folder, { mode: 0o700 });
  await writeFile(join(folder, 'gateway.sock'), '');
  const { ino } = await stat(folder);
  const [first, second] = [createServer(), createServer()];

  expect([await listenIn(folder, first), await listenIn(folder, second)]).toEqual([true, false]);
  await new Promise((resolve) => first.close(resolve));
  expect(await listenIn(folder, second)).toBe(true);
  second.close();

  expect(await readdir(folder)).toEqual(['gateway.sock']);
  expect(await stat(folder)).toMatchObject({ ino, mode: 0o40755 });
  expect((await stat(join(folder, 'gateway.sock'))).mode).toBe(0o140666);
});
