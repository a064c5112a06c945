import { afterAll, afterEach, beforeAll, describe, expect, jest, test } from '@jest/globals';
import type { WebClient } from '@slack/web-api';
import { localWebClient } from '../../../../test/support/local-bolt.js';
import {
  startTestPlayground,
  type PlaygroundClient,
  type TestPlayground,
} from '../../../../test/support/playground.js';

let playground: TestPlayground;
let control: PlaygroundClient;
let web: WebClient;

beforeAll(async () => {
  playground = await startTestPlayground();
  control = playground.client;
  web = localWebClient(playground.environment.slack);
});
afterEach(() => void jest.restoreAllMocks());
afterAll(() => playground.close());

const channel = 'dm-ada';
const metadata = { event_type: 'outbox', event_payload: { id: 'o1' } };
const refusal = (call: Promise<unknown>) =>
  call.then(
    () => 'accepted',
    (error) => error.data?.error ?? error.code,
  );
const stored = async (ts?: string) => (await control.messages(channel)).find((message) => message.ts === ts);
const newThread = async (where = channel) => (await control.say('ada', where, 'hello')).ts;

test('each token opens only its own methods', async () => {
  const { slack } = playground.environment;
  expect(await web.auth.test()).toMatchObject({ user_id: 'adjutant' });
  expect(await refusal(localWebClient(slack, 'xoxb-wrong').auth.test())).toBe('invalid_auth');
  expect(await refusal(localWebClient(slack, '').auth.test())).toBe('not_authed');
  expect(await refusal(web.apps.connections.open())).toBe('not_allowed_token_type');
  expect(await refusal(localWebClient(slack, slack.ADJUTANT_SLACK_APP_TOKEN).auth.test())).toBe(
    'not_allowed_token_type',
  );
});

test('a post can be edited, reacted to, linked and deleted', async () => {
  const blocks = [{ type: 'divider' }];
  const { ts = '' } = await web.chat.postMessage({ channel: 'ada', text: 'one', blocks, username: 'Shop', metadata });
  await web.chat.update({ channel, ts, text: 'two' });
  await web.reactions.add({ channel, timestamp: ts, name: 'eyes' });
  expect(await stored(ts)).toMatchObject({ text: 'two', username: 'Shop', metadata, reactions: [{ name: 'eyes' }] });
  expect(await stored(ts)).not.toHaveProperty('blocks');
  expect(await refusal(web.reactions.add({ channel, timestamp: ts, name: 'eyes' }))).toBe('already_reacted');
  await web.reactions.remove({ channel, timestamp: ts, name: 'eyes' });
  expect(await refusal(web.reactions.remove({ channel, timestamp: ts, name: 'eyes' }))).toBe('no_reaction');
  expect((await web.chat.getPermalink({ channel, message_ts: ts })).permalink).toContain(ts);
  await web.chat.delete({ channel, ts });
  expect(await stored(ts)).toBeUndefined();
});

test('calls that Slack would refuse are refused', async () => {
  const { ts } = await web.chat.postMessage({ channel, text: 'mine' });
  const { message_ts } = await web.chat.postEphemeral({ channel, user: 'ada', text: 'for you' });
  const cases = [
    ['channel_not_found', 'chat.postMessage', { channel: 'nowhere', text: 'x' }],
    ['no_text', 'chat.postMessage', { channel }],
    ['invalid_blocks', 'chat.postMessage', { channel, text: 'x', blocks: [{ type: 'section' }] }],
    ['invalid_blocks_format', 'chat.postMessage', { channel, text: 'x', blocks: '[{' }],
    ['markdown_text_conflict', 'chat.postMessage', { channel, text: 'x', markdown_text: 'y' }],
    ['msg_too_long', 'chat.update', { channel, ts, text: 'x'.repeat(4001) }],
    ['invalid_arguments', 'chat.update', { channel, ts, text: 'x', username: 'Other' }],
    ['invalid_arguments', 'chat.postMessage', { channel, text: 'x', icon_emoji: 'an owl' }],
    ['invalid_arguments', 'chat.postMessage', { channel, text: 'x', icon_url: 'javascript:alert(1)' }],
    ['cant_update_message', 'chat.update', { channel, ts: await newThread(), text: 'x' }],
    ['message_not_found', 'chat.update', { channel, ts: message_ts, text: 'x' }],
    ['user_not_in_channel', 'chat.postEphemeral', { channel, user: 'ben', text: 'x' }],
    ['missing_recipient_user_id', 'chat.startStream', { channel: 'shop', thread_ts: await newThread('shop') }],
    ['invalid_arguments', 'chat.startStream', { channel, thread_ts: ts, metadata }],
    ['invalid_arguments', 'agents.sessions.setStatus', { channel_id: channel, thread_ts: ts, status: 'Thinking' }],
    ['unknown_method', 'constructor', {}],
  ] as const;
  for (const [code, method, args] of cases) {
    expect([method, await refusal(web.apiCall(method, args))]).toEqual([method, code]);
  }
});

test('metadata whose type has a dot is dropped with a warning', async () => {
  const posted = await web.chat.postMessage({ channel, text: 'x', metadata: { ...metadata, event_type: 'out.box' } });
  expect(posted.response_metadata?.warnings).toEqual(['invalid_metadata_schema']);
  expect(await stored(posted.ts)).not.toHaveProperty('metadata');
});

test('replies come in pages, with metadata only on request, and stay out of the history', async () => {
  const ts = await newThread('general');
  for (const text of ['a', 'b', 'c']) await web.chat.postMessage({ channel: 'general', thread_ts: ts, text, metadata });
  const pages = [];
  for await (const page of web.paginate('conversations.replies', { channel: 'general', ts, limit: 3 }))
    pages.push(page);
  expect(pages).toMatchObject([
    { messages: [{ text: 'hello', reply_count: 3 }, { text: 'a' }, { text: 'b' }] },
    { messages: [{ text: 'c' }] },
  ]);
  expect(JSON.stringify(pages)).not.toContain('outbox');
  const full = await web.conversations.replies({ channel: 'general', ts, include_all_metadata: true });
  expect(full.messages?.[1]?.metadata).toEqual(metadata);
  const later = await newThread('general');
  expect((await web.conversations.history({ channel: 'general' })).messages).toMatchObject([{ ts: later }, { ts }]);
  expect((await web.conversations.history({ channel: 'general', oldest: ts })).messages).toMatchObject([{ ts: later }]);
});

test('people and channels are described', async () => {
  expect((await web.users.info({ user: 'gus' })).user).toMatchObject({ is_restricted: true });
  expect((await web.users.info({ user: 'ada' })).user).toMatchObject({ is_restricted: false, is_owner: true });
  expect((await web.conversations.open({ users: 'ben' })).channel).toMatchObject({ id: 'dm-ben', is_im: true });
  expect((await web.conversations.info({ channel: 'shop' })).channel).toMatchObject({ name: 'shop', is_im: false });
});

describe('a stream', () => {
  const start = async () => {
    const { ts = '' } = await web.chat.startStream({ channel, thread_ts: await newThread(), markdown_text: 'One' });
    return { channel, ts };
  };

  test('grows, then takes blocks and metadata when it stops', async () => {
    const stream = await start();
    await web.chat.appendStream({ ...stream, chunks: [{ type: 'markdown_text', text: ' two' }] });
    expect(await stored(stream.ts)).toMatchObject({ text: 'One two', streaming: true });
    expect(await refusal(web.chat.update({ ...stream, text: 'x' }))).toBe('streaming_state_conflict');
    await web.chat.stopStream({ ...stream, blocks: [{ type: 'divider' }], metadata });
    expect(await stored(stream.ts)).toMatchObject({
      streaming: false,
      metadata,
      blocks: [{ type: 'markdown', text: 'One two' }, { type: 'divider' }],
    });
  });

  test('refuses to pass 11 KB and keeps what it had', async () => {
    const stream = await start();
    expect(await refusal(web.chat.appendStream({ ...stream, markdown_text: 'é'.repeat(5500) }))).toBe('msg_too_long');
    expect(await stored(stream.ts)).toMatchObject({ text: 'One', streaming: true });
  });

  test('closes when told to, or after five minutes', async () => {
    const ended = await start();
    await control.endStreams();
    expect(await refusal(web.chat.stopStream(ended))).toBe('message_not_in_streaming_state');
    const old = await start();
    jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 300_000);
    expect(await refusal(web.chat.appendStream({ ...old, markdown_text: 'x' }))).toBe('message_not_in_streaming_state');
  });
});

test('faults hit the next calls in order, and only a dropped response has acted', async () => {
  const method = 'chat.postMessage';
  const post = (text: string) => web.chat.postMessage({ channel: 'dm-gus', text });
  await control.fault({ method, kind: 'rate_limit', retry_after: 7 });
  await control.fault({ method, kind: 'server_error' });
  await control.fault({ method, kind: 'error', error: 'is_archived', times: 2 });
  await control.fault({ method, kind: 'drop_response', containing: 'lost' });
  await expect(post('a')).rejects.toMatchObject({ retryAfter: 7 });
  await expect(post('b')).rejects.toMatchObject({ statusCode: 500 });
  expect([await refusal(post('c')), await refusal(post('d'))]).toEqual(['is_archived', 'is_archived']);
  await post('fine');
  expect(await refusal(post('lost'))).toBe('slack_webapi_request_error');
  expect(await control.messages('dm-gus')).toMatchObject([{ text: 'fine' }, { text: 'lost' }]);
  expect((await control.calls(method)).at(-1)).toMatchObject({ args: { text: 'lost' }, fault: 'drop_response' });
});
