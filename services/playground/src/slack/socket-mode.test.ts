import { once } from 'node:events';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import type { App, BlockAction } from '@slack/bolt';
import { WebSocket } from 'ws';
import { localBolt, localWebClient } from '../../../../test/support/local-bolt.js';
import {
  startTestPlayground,
  type PlaygroundClient,
  type TestPlayground,
} from '../../../../test/support/playground.js';

let playground: TestPlayground;
let control: PlaygroundClient;
let apps: App[];
let events: Record<string, unknown>[];

beforeEach(async () => {
  playground = await startTestPlayground({ ackSeconds: 3 });
  control = playground.client;
  apps = [];
  events = [];
});
afterEach(async () => {
  jest.restoreAllMocks();
  await Promise.all(apps.map((app) => app.stop()));
  // Bolt's stop returns before its socket has closed.
  await control.waitForOverview(({ connections }) => !connections);
  await playground.close();
});

async function connectBolt(clientPingTimeout?: number) {
  const app = localBolt(playground.environment.slack, clientPingTimeout);
  app.event(/.*/, async ({ body, context }) => {
    events.push({ ...body.event, event_id: body.event_id, retry: context.retryNum });
  });
  apps.push(app);
  await app.start();
  return app;
}

/** A connection that hears everything and acks nothing. */
async function connectDeaf() {
  const { slack } = playground.environment;
  const { url = '' } = await localWebClient(slack, slack.ADJUTANT_SLACK_APP_TOKEN).apps.connections.open();
  const socket = new WebSocket(url);
  await once(socket, 'message');
  return socket;
}

const heard = async (count: number) => {
  await control.waitForOverview(({ unacked }) => !unacked && events.length >= count);
  return events;
};
const plain = (text: string) => ({ type: 'plain_text' as const, text });
const approve = {
  type: 'actions',
  elements: [{ type: 'button', text: plain('Approve'), action_id: 'go', value: 'a1' }],
};

async function postCard() {
  const { ts = '' } = await localWebClient(playground.environment.slack).chat.postMessage({
    channel: 'dm-ada',
    text: 'card',
    blocks: [approve],
  });
  return { channel: 'dm-ada', ts };
}

test('what was sent before the app connected arrives: a DM once, a channel mention as two events', async () => {
  await control.say('ada', 'dm-ada', '<@adjutant> hi');
  const { ts } = await control.say('ben', 'shop', '<@adjutant> hi');
  await connectBolt();
  expect(await heard(3)).toMatchObject([
    { type: 'message', channel_type: 'im', user: 'ada' },
    { type: 'app_mention', channel: 'shop', ts },
    { type: 'message', channel_type: 'channel', ts },
  ]);
});

test('one message can be delivered twice, in the other order, under fresh ids', async () => {
  await connectBolt();
  await control.nextDelivery({ twice: true, first: 'message' });
  await control.say('ada', 'shop', '<@adjutant> hi');
  await control.say('ada', 'shop', 'once');
  expect((await heard(5)).map(({ type }) => type).join()).toBe('message,app_mention,message,app_mention,message');
  expect(new Set(events.map(({ event_id }) => event_id)).size).toBe(5);
});

test("the app's own posts and edits echo, and its ephemerals do not", async () => {
  const { client } = await connectBolt();
  await client.chat.postEphemeral({ channel: 'shop', user: 'ada', text: 'private' });
  const { ts = '' } = await client.chat.postMessage({ channel: 'shop', text: 'one', username: 'Shop' });
  await client.chat.update({ channel: 'shop', ts, text: 'two' });
  expect(await heard(2)).toMatchObject([
    { subtype: 'bot_message', bot_id: expect.any(String), text: 'one' },
    { subtype: 'message_changed', hidden: true, message: { ts, text: 'two' } },
  ]);
});

test('two connections split the events', async () => {
  const counts = [0, 0];
  for (const index of [0, 1]) (await connectBolt()).message(async () => void counts[index]++);
  for (const text of ['a', 'b']) await control.say('ada', 'dm-ada', text);
  await heard(2);
  expect(counts).toEqual([1, 1]);
});

test('an unacked event is retried, and a click is not', async () => {
  const deaf = await connectDeaf();
  const first = once(deaf, 'message');
  const card = await postCard();
  await first;
  const retry = once(deaf, 'message').then(() => once(deaf, 'message'));
  const click = { user: 'ada', channel: card.channel, ts: card.ts, button: 'Approve' };
  await expect(control.post('/slack/clicks', click)).rejects.toThrow(/503.*within 3 seconds/);
  await retry;
  await control.dropSockets();
  await expect(control.click('ada', card, 'Approve')).rejects.toThrow(/503.*No app is connected/);
  await connectBolt();
  expect(await heard(1)).toMatchObject([{ text: 'card', retry: 2 }]);
});

test('Bolt leaves a silent connection and then gets what it missed', async () => {
  await connectBolt(1000);
  await control.silenceSockets();
  await control.say('ada', 'dm-ada', 'missed');
  expect(await heard(1)).toMatchObject([{ text: 'missed' }]);
  expect((await control.overview()).opened).toBeGreaterThan(1);
});

test('a click arrives whoever made it, and its response_url works five times', async () => {
  const app = await connectBolt();
  const clicked = new Promise<BlockAction>((resolve) =>
    app.action<BlockAction>('go', async ({ ack, body, respond }) => {
      await ack();
      await respond({ text: 'Not yours', replace_original: false });
      resolve(body);
    }),
  );
  const card = await postCard();
  await expect(control.click('ben', card, 'Nope')).rejects.toThrow(/404.*Approve/);
  await control.click('ben', card, 'Approve');
  const body = await clicked;
  expect(body).toMatchObject({ user: { id: 'ben' }, message: { ts: card.ts }, actions: [{ value: 'a1' }] });
  const statuses = [];
  for (const use of [2, 3, 4, 5, 6]) {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: `{"text":"use ${use}"}` };
    statuses.push((await fetch(body.response_url, init)).status);
  }
  expect(statuses).toEqual([200, 200, 200, 200, 404]);
  expect(await control.messages('dm-ada')).toMatchObject([
    { text: 'use 5' },
    { text: 'Not yours', ephemeral_to: 'ben' },
  ]);
});

test('App Home opens a modal, on a trigger good for one use and three seconds', async () => {
  const app = await connectBolt();
  const triggers: string[] = [];
  app.event('app_home_opened', async ({ event, client }) => {
    await client.views.publish({ user_id: event.user, view: { type: 'home', blocks: [approve] } });
  });
  app.action<BlockAction>('go', async ({ ack, body }) => {
    triggers.push(body.trigger_id);
    await ack();
  });
  app.view('ask', async ({ ack, view }) => {
    if (view.state.values.why.text.value === 'good') await ack();
    else await ack({ response_action: 'errors', errors: { why: 'Say more' } });
  });
  const element = { type: 'plain_text_input', action_id: 'text' };
  const blocks = [{ type: 'input', block_id: 'why', label: plain('Why'), element }];
  const view = { type: 'modal' as const, callback_id: 'ask', title: plain('Ask'), submit: plain('Send'), blocks };
  const open = (index: number) => app.client.views.open({ trigger_id: triggers[index], view });

  await control.openHome('ada');
  await control.waitForView('ada', 'home');
  const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now());
  await control.clickInView('ada', 'home', 'Approve');
  await control.clickInView('ada', 'home', 'Approve');
  await open(0);
  await expect(open(0)).rejects.toThrow('exchanged_trigger_id');
  clock.mockReturnValue(Date.now() + 3000);
  await expect(open(1)).rejects.toThrow('expired_trigger_id');

  expect((await control.submitModal('ada', {})).errors?.why).toMatch(/required/);
  expect(await control.submitModal('ada', { Why: 'bad' })).toEqual({ ok: false, errors: { why: 'Say more' } });
  expect(await control.submitModal('ada', { Why: 'good' })).toEqual({ ok: true });
  expect(await control.views('ada')).not.toHaveProperty('modal');
});

test('the stop button ends the streams of its thread and tells the app', async () => {
  const { client } = await connectBolt();
  const { channel, ts: thread_ts } = await control.say('ada', 'dm-ada', 'go');
  await expect(control.pressStop('ada', channel, thread_ts)).rejects.toThrow('404');
  await client.agents.sessions.setStatus({ channel_id: channel, thread_ts, status: 'processing' });
  const { ts } = await client.chat.startStream({ channel, thread_ts });
  await control.pressStop('ada', channel, thread_ts);
  expect((await heard(3))[2]).toMatchObject({ type: 'agent_session_stopped', user: 'ada', streaming_message_ts: [ts] });
});
