import { createHmac, randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { FindApproval, RequestApproval } from '#contracts';
import { Texts } from '#eventing';
import { freePort } from '../../../services/cli/src/system/ports.js';
import { WebModule } from '../../../services/web/src/index.js';
import { aPush } from '../../../test/support/examples.js';
import { runServices } from '../../../test/support/services.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { untilHandled } from '../../../test/support/quiet.js';
import { Intake } from '../inbox/intake.js';

let rig, slack, web, url, secret, inSocketMode;

beforeAll(async () => {
  ({ slack } = rig = await startSlackApp());
  ({ secret } = await slack.get('/slack/signing-secret'));
  const port = await freePort();
  url = `http://127.0.0.1:${port}/slack/events`;
  web = await runServices(rig.servers, { web: WebModule }, { ADJUTANT_PORT: String(port) });
  inSocketMode = await post(CHALLENGE);

  await rig.app.close();
  rig.app = await rig.launch({ ADJUTANT_SLACK_APP_TOKEN: '', ADJUTANT_SLACK_SIGNING_SECRET: secret });
  await slack.post('/slack/request-url', { url });
  await slack.waitForOverview(({ connections }) => connections === 0);
});
afterEach(() => void jest.restoreAllMocks());
afterAll(async () => {
  await web?.close();
  await rig?.stop();
});

const CHALLENGE = JSON.stringify({ type: 'url_verification', challenge: 'naïve 🙂' });
const FUTURE = '2999-01-01T00:00:00.000Z';

function post(body, { key = secret, age = 0, sent = body } = {}) {
  const timestamp = String(Math.floor(Date.now() / 1000) - age);
  const signature = `v0=${createHmac('sha256', key).update(`v0:${timestamp}:${body}`).digest('hex')}`;
  const headers = { 'x-slack-request-timestamp': timestamp, 'x-slack-signature': signature };
  return fetch(url, { method: 'POST', body: sent, headers });
}

const aMessage = () =>
  JSON.stringify({
    type: 'event_callback',
    team_id: 'T0PLAYGROUND',
    event: { type: 'message', channel: 'dm-ada', channel_type: 'im', user: 'ada', ts: '1.000001', text: 'hello' },
  });

test('an app in Socket Mode takes nothing over HTTP', () => expect(inSocketMode.status).toBe(404));

test('the challenge comes back, up to five minutes after it was signed', async () => {
  expect(await (await post(CHALLENGE, { age: 240 })).json()).toEqual({ challenge: 'naïve 🙂' });
});

test('a message gets its answer, and a click approves its card', async () => {
  const [id, { message, turn }] = [randomUUID(), await rig.ask('push it')];
  await rig.core.send(new RequestApproval(id, { turn, action: aPush(), parkAt: FUTURE, expiresAt: FUTURE }));
  await slack.click('ada', await slack.waitForButton('dm-ada', 'Approve'), 'Approve');
  expect((await rig.core.send(new FindApproval({ id }))).status).toBe('granted');

  await rig.end(turn, 'Pushed.');
  await slack.waitForMessage('dm-ada', ({ text, thread_ts }) => text === 'Pushed.' && thread_ts === message.ts);
});

test("a form's response_action comes back in the body", async () => {
  await slack.openHomeTab('ada', 'Settings');
  await slack.clickInView('ada', 'home', 'Invite');
  await slack.waitForView('ada', 'modal');
  const errors = { login: expect.stringContaining('That is not a GitHub login') };
  expect(await slack.submitModal('ada', { login: 'naïve & co' })).toEqual({ ok: false, errors });
});

test.each([
  ['another secret', 401, () => post(aMessage(), { key: 'another' })],
  ['a changed body', 401, () => post(aMessage(), { sent: aMessage().replace('hello', 'jello') })],
  ['a timestamp over five minutes old', 401, () => post(aMessage(), { age: 301 })],
  ['no signature', 401, () => fetch(url, { method: 'POST', body: aMessage() })],
  ['a body over the limit', 413, () => post(aMessage().padEnd(2 ** 20 + 1))],
  ['a body that is not JSON', 400, () => post('payload=%7B')],
])('a request with %s is answered with %i, and nothing is stored', async (_case, status, request) => {
  // The app's own posts and edits come back as events.
  await untilHandled(rig.core);
  await slack.waitForAcks();
  const store = jest.spyOn(rig.app.get(Intake), 'store');
  const response = await request();
  expect([response.status, await response.json()]).toEqual([status, { error: expect.any(String) }]);
  expect(store).not.toHaveBeenCalled();
});

test('a message that cannot be stored is answered with 500', async () => {
  jest.spyOn(rig.app.get(Texts), 'put').mockRejectedValueOnce(new Error('the disk is full'));
  expect((await post(aMessage())).status).toBe(500);
});

test("Slack's retry of a message that was stored after all acts once", async () => {
  const intake = rig.app.get(Intake);
  const store = intake.store.bind(intake);
  await slack.waitForAcks();
  const attempts = jest.spyOn(intake, 'store').mockImplementationOnce(async (payload) => {
    await store(payload);
    throw new Error('the answer was lost');
  });
  const { message, turn } = await rig.ask('once');
  await slack.waitForAcks();
  expect(attempts.mock.calls.filter(([{ event }]) => event.ts === message.ts)).toHaveLength(2);

  await rig.end(turn, 'Once.');
  expect((await rig.finalPostsIn(message)).map(({ text }) => text)).toEqual(['Once.']);
});

test('the local Slack takes no URL that fails the challenge', async () => {
  await expect(slack.post('/slack/request-url', { url: `${url}/elsewhere` })).rejects.toThrow('did not answer');
});
