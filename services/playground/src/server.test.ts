import { appendFileSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { PlaygroundClient, startTestPlayground, type TestPlayground } from '../../../test/support/playground.js';
import { playgroundEnvironment, startPlayground } from './index.js';

let playground: TestPlayground;
beforeAll(async () => void (playground = await startTestPlayground()));
afterAll(() => playground.close());

const json = { 'content-type': 'application/json' };
const hello = JSON.stringify({ user: 'ada', channel: 'general', text: 'hello' });
const statusOf = (headers: Record<string, string>, body = hello) =>
  new Promise((resolve, reject) => {
    request(`${playground.url}/control/slack/messages`, { method: 'POST', headers }, (response) =>
      resolve(response.resume().statusCode),
    )
      .on('error', reject)
      .end(body);
  });

test('other hosts, other sites and posts that are not JSON are refused', async () => {
  expect(await statusOf({ ...json, host: 'rebound.test' })).toBe(403);
  expect(await statusOf({ ...json, origin: 'http://other.test' })).toBe(403);
  expect(await statusOf({ ...json, origin: 'http://127.0.0.1:1' })).toBe(403);
  expect(await statusOf({ 'content-type': 'text/plain' })).toBe(415);
  expect(await statusOf(json, '{')).toBe(400);
  expect(await playground.client.messages('general')).toEqual([]);
  expect(await statusOf({ ...json, origin: playground.url })).toBe(200);
});

test('a bad control request is told its cause', async () => {
  const { say } = playground.client;
  await expect(say('eve', 'shop', 'hi')).rejects.toThrow(/400.*user: .*ada/);
  await expect(say('ada', 'shop', ' ')).rejects.toThrow(/400.*text: is empty/);
  await expect(say('ada', 'shop', 'hi', '1.2')).rejects.toThrow(/404.*no thread 1.2/);
  await expect(say('ben', 'dm-ada', 'hi')).rejects.toThrow(/403.*not in dm-ada/);
});

test('a wait that fails prints the channel', async () => {
  await playground.client.say('ben', 'dm-ben', 'the only message');
  const impatient = new PlaygroundClient(playground.url, 4000);
  await expect(impatient.waitForMessage('dm-ben', ({ bot_id }) => bot_id)).rejects.toThrow(/timed out.*the only/s);
});

test('a taken port is one clear error', async () => {
  const port = Number(new URL(playground.url).port);
  await expect(startPlayground({ home: playground.home, port })).rejects.toThrow(`port ${port}: it is in use`);
});

test('messages, unsent events and credentials survive a write cut short and a new port', async () => {
  const home = join(playground.home, 'second');
  const before = playgroundEnvironment({ home, port: 1 });
  const first = await startPlayground({ home, port: 0 });
  const { ts } = await new PlaygroundClient(first.url).say('ada', 'dm-ada', 'kept');
  await first.close();
  appendFileSync(join(home, 'playground/slack/messages.jsonl'), '["1.2",{"te');

  const second = await startPlayground({ home, port: 0 });
  try {
    const client = new PlaygroundClient(second.url);
    expect(await client.messages('dm-ada')).toMatchObject([{ ts, text: 'kept' }]);
    expect(await client.overview()).toMatchObject({ unacked: 1 });
    expect(playgroundEnvironment({ home, port: 1 })).toEqual(before);
    expect(statSync(join(home, 'playground/slack/bot-token')).mode & 0o777).toBe(0o600);
  } finally {
    await second.close();
  }
});
