import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import { ReceiveWebhook, Refusal } from '#contracts';
import { handler, readiness, startServices, type RunningServices } from '#eventing';
import { RATES, Rates, senderAt, SERVICES, Settings } from '#platform';
import { useUp } from '../../../test/support/rates.js';
import { startServers, type Servers } from '../../../test/support/servers.js';
import { freePort } from '../../cli/src/system/ports.js';
import { Sessions } from './access/sessions.js';
import { WebModule } from './index.js';

const received: unknown[] = [];
let slackProblem: string | undefined;

@Module({
  providers: [
    readiness('slack-app', () => slackProblem),
    handler(ReceiveWebhook, async ({ data }) => {
      if (data.signature !== 'right') throw new Refusal('bad-signature', 'The signature is wrong.');
      if (data.event === 'unlucky') throw new Error('the disk is full');
      received.push(data);
      return {};
    }),
  ],
})
class OtherServices {}

let servers: Servers;
let settings: Settings;
const running: RunningServices[] = [];

const call = (path: string, init?: RequestInit) => fetch(`http://127.0.0.1:${settings.port}${path}`, init);
const deliver = (body: string, signature = 'right', event = 'issue_comment') =>
  call('/github/webhooks', {
    method: 'POST',
    body,
    headers: { 'x-github-event': event, 'x-hub-signature-256': signature },
  });

beforeAll(async () => {
  servers = await startServers();
  settings = new Settings({
    ADJUTANT_HOME: servers.home,
    NATS_URL: servers.natsUrl,
    ADJUTANT_PORT: String(await freePort()),
  });
  running.push(await startServices({ settings, services: { web: WebModule } }));
});

afterAll(async () => {
  for (const services of running) await services.close();
  await servers.stop();
});

test('health names what is not ready, and turns 200 when all is', async () => {
  const alone = await call('/healthz');
  expect(alone.status).toBe(503);
  expect((await alone.json()).unready).toContain('ledger: not running');

  slackProblem = 'not connected';
  const others = SERVICES.filter((name) => name !== 'web').map((name) => [name, OtherServices]);
  running.push(await startServices({ settings, services: Object.fromEntries(others) }));
  expect(await (await call('/healthz')).json()).toEqual({ ready: false, unready: ['slack-app: not connected'] });

  slackProblem = undefined;
  expect((await call('/healthz')).status).toBe(200);
});

test('a delivery is forwarded exactly as it was sent', async () => {
  const body = '{ "comment" :  "naïve 🙂" }\n';
  expect((await deliver(body)).status).toBe(204);
  expect(received).toEqual([{ event: 'issue_comment', signature: 'right', body }]);
});

test.each([
  ['a wrong signature', 401, () => deliver('{}', 'wrong')],
  ['no headers or body', 401, () => call('/github/webhooks', { method: 'POST' })],
  ['a body over the limit', 413, () => deliver('x'.repeat(25 * 2 ** 20 + 1))],
  ['an unsigned body that outgrows a message when escaped', 401, () => deliver('"'.repeat(2 ** 19))],
  ['a failure to store it', 503, () => deliver('{}', 'right', 'unlucky')],
])('%s is answered with %i', async (_case, status, request) => {
  const response = await request();
  expect([response.status, await response.json()]).toEqual([status, { error: expect.any(String) }]);
});

test('a body that is too large is told the limit', async () => {
  const response = await call('/slack/events', { method: 'POST', body: 'x'.repeat(2 ** 20 + 1) });
  expect(await response.json()).toEqual({ error: 'The request is too large. The limit is 1048576 bytes.' });
});

const here = senderAt('127.0.0.1', '');

test('bad signatures use up nothing that a signed delivery from the same address needs', async () => {
  const aMinuteLater = useUp(running[0].get(Rates), 'unsigned', here);
  expect([(await deliver('{}', 'wrong')).status, (await deliver('{}')).status]).toEqual([429, 204]);
  aMinuteLater();
});

test.each([
  ['probes', '/healthz'],
  ['strangers', '/open'],
])('%s at one address use up only their own allowance', async (rate, path) => {
  const aMinuteLater = useUp(running[0].get(Rates), rate, here);
  const refused = await call(path);
  expect([refused.status, refused.headers.get('retry-after')]).toEqual([429, '60']);
  expect((await refused.json()).error).toContain(`The limit is ${RATES[rate][0]} `);
  expect((await call(path, { headers: { 'x-forwarded-for': '192.0.2.1' } })).status).not.toBe(429);
  expect((await call('/livez')).status).toBe(200);
  aMinuteLater();
});

test('a person has an allowance apart from the strangers at their address', async () => {
  const [cookie] = (await running[0].get(Sessions).begin('ada', { headers: {} })).split(';');
  const statuses = async () => [(await call('/open')).status, (await call('/open', { headers: { cookie } })).status];
  let aMinuteLater = useUp(running[0].get(Rates), 'strangers', here);
  expect(await statuses()).toEqual([429, 200]);
  aMinuteLater();
  aMinuteLater = useUp(running[0].get(Rates), 'pages', 'ada');
  expect(await statuses()).toEqual([200, 429]);
  aMinuteLater();
});
