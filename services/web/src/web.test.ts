import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Module } from '@nestjs/common';
import { ReceiveWebhook, Refusal } from '#contracts';
import { handler, readiness, startServices, type RunningServices } from '#eventing';
import { SERVICES, Settings } from '#platform';
import { startServers, type Servers } from '../../../test/support/servers.js';
import { freePort } from '../../cli/src/system/ports.js';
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
