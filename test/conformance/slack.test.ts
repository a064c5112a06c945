import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { methodNames } from '../../services/playground/src/slack/api/router.js';
import { SAMPLES } from '../../slack-app/src/cards/samples.js';
import { share } from '../support/files.js';
import { localBolt } from '../support/local-bolt.js';
import { startTestPlayground } from '../support/playground.js';
import { until } from '../support/until.js';
import { problemsInBlocks, problemsInEvent, problemsInReply } from './slack-schemas.js';

/** Generating a schema for the first time keeps this process too busy to answer a ping. */
const PING_MS = 600_000;

const plain = (text) => ({ type: 'plain_text', text });
const button = { type: 'button', text: plain('Go'), action_id: 'go' };
const blocks = [
  { type: 'section', text: plain('Hello') },
  { type: 'actions', elements: [button] },
];
const metadata = { event_type: 'post', event_payload: { id: '1' } };

describe('Block Kit', () => {
  test.each(SAMPLES)('the sample $name fits the published types', async ({ blocks }) => {
    expect(await problemsInBlocks(JSON.parse(JSON.stringify(blocks)))).toEqual([]);
  });

  test.each([
    ['an unknown block', { type: 'banner' }],
    ['a stray field', { type: 'divider', colour: 'red' }],
    ['mrkdwn in a header', { type: 'header', text: { type: 'mrkdwn', text: 'Hello' } }],
    ['an unknown style', { type: 'actions', elements: [{ ...button, style: 'loud' }] }],
  ])('%s would have been caught', async (_case, block) => expect(await problemsInBlocks([block])).toHaveLength(1));
});

describe('the local Slack', () => {
  const [exercised, events, triggers] = [new Set(), [], []];
  let playground, slack, env, bolt;

  beforeAll(async () => {
    playground = await startTestPlayground();
    [slack, env] = [playground.client, playground.environment.slack];
    bolt = localBolt(env, PING_MS);
    bolt.event(/^(app_|agent_)/, async ({ event }) => void events.push(event));
    bolt.message(async ({ event }) => void events.push(event));
    bolt.action('go', ({ body, ack }) => (triggers.push(body.trigger_id), ack()));
    await bolt.start();
  });
  afterAll(async () => {
    await bolt?.stop();
    await slack?.waitForOverview(({ connections }) => connections === 0);
    await playground?.close();
  });

  /** Not through Slack's client, which adds to a reply. */
  async function call(method, args = {}, { ok = true, token = env.ADJUTANT_SLACK_BOT_TOKEN } = {}) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const url = `${env.ADJUTANT_SLACK_API_URL}/${method}`;
    const reply = await (await fetch(url, { method: 'POST', headers, body: JSON.stringify(args) })).json();
    expect(reply).toMatchObject({ ok });
    expect({ method, problems: await problemsInReply(method, reply) }).toEqual({ method, problems: [] });
    if (ok) exercised.add(method);
    return reply;
  }

  test('the app, people and channels', async () => {
    await call('auth.test');
    await call('apps.connections.open', {}, { token: env.ADJUTANT_SLACK_APP_TOKEN });
    await call('users.info', { user: 'ada' });
    await call('users.conversations', { types: 'public_channel,im' });
    await call('conversations.open', { users: 'ada' });
    for (const channel of ['general', 'dm-ada']) await call('conversations.info', { channel });
    await call('conversations.members', { channel: 'general', limit: 2 });
    await call('blocks.validate', { blocks });
  });

  test('messages', async () => {
    const { channel, ts } = await slack.say('ada', 'general', '<@adjutant> hello');
    await slack.edit('ada', { channel, ts }, '<@adjutant> hello again');
    const post = { channel, thread_ts: ts, text: 'Hello', blocks };
    const own = { channel, ts: (await call('chat.postMessage', { ...post, metadata })).ts };
    await call('chat.postMessage', { ...post, username: 'Engineer', icon_emoji: ':wave:' });
    await call('chat.postMessage', { ...post, username: 'Scout', icon_url: 'https://example.com/face.png' });
    await call('chat.postMessage', { ...post, blocks: [{ type: 'banner' }] }, { ok: false });
    await call('chat.postEphemeral', { ...post, user: 'ada' });
    await call('chat.update', { ...own, text: 'Changed', blocks, metadata });
    await call('chat.getPermalink', { channel, message_ts: ts });
    await call('reactions.add', { channel, timestamp: ts, name: 'eyes' });
    await call('conversations.history', { channel });
    await call('conversations.replies', { channel, ts, include_all_metadata: true });
    await call('reactions.remove', { channel, timestamp: ts, name: 'eyes' });
    await call('chat.delete', own);
  });

  test('files', async () => {
    const { channel, ts } = await share(slack, '<@adjutant> look', [{ name: 'a.txt' }], { channel: 'general' });
    const { file_id: id, upload_url } = await call('files.getUploadURLExternal', { filename: 'b.txt', length: 2 });
    const completion = { files: [{ id }], channel_id: channel, thread_ts: ts };
    await call('files.completeUploadExternal', completion, { ok: false });
    expect((await fetch(upload_url, { method: 'POST', body: 'hi' })).status).toBe(200);
    await call('files.completeUploadExternal', completion);
    await call('files.completeUploadExternal', completion, { ok: false });
    const { url_private } = (await call('files.info', { file: id })).file;
    const headers = { authorization: `Bearer ${env.ADJUTANT_SLACK_BOT_TOKEN}` };
    expect(await (await fetch(url_private, { headers })).text()).toBe('hi');
    expect(await (await fetch(url_private)).text()).toContain('Sign in');
  });

  test('streams and sessions', async () => {
    const { channel, ts: thread_ts } = await slack.say('ada', 'dm-ada', 'hello');
    await call('agents.sessions.setStatus', { channel_id: channel, thread_ts, status: 'processing' });
    const { ts } = await call('chat.startStream', { channel, thread_ts, markdown_text: 'One' });
    const task = { type: 'task_update', id: '1', title: 'Reading', status: 'complete' };
    await call('chat.appendStream', { channel, ts, chunks: [task] });
    await call('chat.stopStream', { channel, ts, metadata });
    await slack.pressStop('ada', channel, thread_ts);
  });

  test('views', async () => {
    const view = { type: 'modal', title: plain('A form'), blocks };
    await call('views.publish', { user_id: 'ada', view: { type: 'home', blocks } });
    await slack.openHome('ada');
    await slack.clickInView('ada', 'home', 'Go');
    const opened = await call('views.open', { trigger_id: triggers.at(-1), view });
    await call('views.update', { view_id: opened.view.id, view });
    await slack.clickInView('ada', 'modal', 'Go');
    await call('views.push', { trigger_id: triggers.at(-1), view });
  });

  test('every event that those caused fits its type', async () => {
    await until('the last event', () => events.some(({ type }) => type === 'app_home_opened'));
    const problems = [];
    for (const event of events) {
      problems.push(...(await problemsInEvent(event)).map((line) => `${event.subtype ?? event.type}: ${line}`));
    }
    expect([...new Set(problems)]).toEqual([]);
    expect(new Set(events.map(({ type }) => type))).toEqual(
      new Set(['message', 'app_mention', 'app_home_opened', 'agent_session_stopped']),
    );
  });

  test('no method is served that was not checked', () => {
    expect(methodNames().filter((method) => !exercised.has(method))).toEqual([]);
  });

  test('a wrong reply or event would have been caught', async () => {
    expect(await problemsInReply('auth.test', { ok: true, user_id: 1 })).toEqual(['/user_id must be string']);
    expect(String(await problemsInReply('users.info', { ok: true, user: { is_guest: true } }))).toContain('is_guest');
    const message = { blocks: [{ type: 'banner' }] };
    expect(String(await problemsInReply('chat.update', { ok: true, message }))).toContain('no KnownBlock');
    expect(String(await problemsInEvent({ type: 'app_mention' }))).toContain("required property 'channel'");
  });
});
