import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { BeginConnectorCall } from '#contracts';
import { EventStore } from '#eventing';
import { calls } from '../../../services/connectors/src/calls/calls.js';
import { contentOf } from '../../../test/support/playground.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { LIMITS } from '../cards/limits.js';
import { Slack } from '../slack/slack.js';

let rig, slack;
beforeAll(async () => ({ slack } = rig = await startSlackApp()));
afterEach(() => slack.clearFaults());
afterAll(() => rig?.stop());

const shown = ({ channel, ts }, text) =>
  slack.waitForMessage(channel, (one) => one.thread_ts === ts && one.text === text);
const statusOf = ({ ts }, status) =>
  slack.waitForOverview(({ sessions }) => sessions.some((one) => one.thread_ts === ts && one.status === status));

async function finalTexts(message) {
  const posts = await rig.finalPostsIn(message);
  expect(posts.filter(({ streaming }) => streaming)).toEqual([]);
  return posts.map(({ text }) => text);
}

async function streaming(text) {
  const { message, turn } = await rig.ask();
  rig.delta(turn, 0, text);
  await shown(message, text);
  return { message, turn };
}

test("a reply streams under the speaker's name, with a status that clears", async () => {
  const { message, turn } = await rig.ask('<@adjutant> hi', 'shop');
  await statusOf(message, 'processing');
  rig.delta(turn, 0, 'One');
  expect(await shown(message, 'One')).toMatchObject({ streaming: true, username: 'shop coordinator' });
  [...', two'].forEach((character, index) => rig.delta(turn, 3 + index, character));
  await shown(message, 'One, two');
  await rig.end(turn, 'One, two, three');
  await statusOf(message, 'active');
  expect(await finalTexts(message)).toEqual(['One, two, three']);
  expect((await slack.calls('chat.appendStream')).length).toBeLessThan(5);
  expect(await slack.calls('chat.update')).toEqual([]);
});

test('a mention split across deltas never reaches Slack', async () => {
  const { message, turn } = await rig.ask();
  rig.delta(turn, 0, 'Hi <');
  await shown(message, 'Hi ');
  rig.delta(turn, 4, '!channel> <@ben>');
  await shown(message, 'Hi &lt;!channel> &lt;@ben>');
  await rig.end(turn, 'Hi <!channel> <@ben>');
  expect(await finalTexts(message)).toEqual(['Hi &lt;!channel> &lt;@ben>']);
});

test('a long answer rolls over, and a preview that was redone leaves nothing behind', async () => {
  const long = Array.from({ length: 1500 }, (_, index) => `línea número ${index}\n`).join('');
  const { message, turn } = await rig.ask();
  rig.delta(turn, 0, `${long}${long}end of draft`);
  await slack.waitForMessage('dm-ada', ({ text }) => text.endsWith('end of draft'));
  await rig.end(turn, `Again:\n${long}`);
  const texts = await finalTexts(message);
  expect(texts).toHaveLength(4);
  expect(texts.join('')).toBe(`Again:\n${long}`);
});

test('a stream that Slack ends goes on by edits', async () => {
  const { message, turn } = await streaming('Before');
  await slack.endStreams();
  rig.delta(turn, 6, ' and after');
  await shown(message, 'Before and after');
  await rig.end(turn, 'Before and after.');
  expect(await finalTexts(message)).toEqual(['Before and after.']);
});

test('a stream that has grown old is stopped before Slack ends it', async () => {
  const { message, turn } = await streaming('Slow');
  const limit = jest.replaceProperty(LIMITS, 'streamMs', 0);
  rig.delta(turn, 4, ' going');
  const edited = await shown(message, 'Slow going').finally(() => limit.restore());
  expect(edited.streaming).toBe(false);
  await rig.end(turn, 'Slow going.');
  expect(await finalTexts(message)).toEqual(['Slow going.']);
});

test('a restart in mid-stream ends with the one whole answer', async () => {
  const { message, turn } = await streaming('Half');
  await rig.restart(() => rig.end(turn, 'Half, and the rest'));
  await statusOf(message, 'active');
  expect(await finalTexts(message)).toEqual(['Half, and the rest']);
});

test('a file in the thread is not taken for a stream whose start was never answered', async () => {
  const { message, turn } = await rig.ask();
  // Under no speaker's name, as a verifier's screenshot is.
  const { files } = rig.app.get(Slack).client;
  const { upload_url, file_id: id } = await files.getUploadURLExternal({ filename: 'shot.png', length: 6 });
  await fetch(upload_url, { method: 'POST', body: Buffer.from('pixels') });
  await files.completeUploadExternal({ channel_id: message.channel, thread_ts: message.ts, files: [{ id }] });
  await slack.fault({ method: 'chat.startStream', kind: 'drop_response' });
  rig.delta(turn, 0, 'Noted');
  await shown(message, 'Noted');
  await rig.end(turn, 'Noted, with thanks.');
  expect(await finalTexts(message)).toEqual(['', 'Noted, with thanks.']);
});

test('an answer does not wait for the connectors service, and gets its list of changes later', async () => {
  const { message, turn } = await rig.ask();
  const names = { workspaceId: 'acme', connectorId: 'notes', connector: 'notes', tool: 'write', personId: 'ada' };
  const call = { ...names, id: 'call', identity: 'none', run: { kind: 'turn', id: turn.id }, isChange: true } as const;
  await rig.core.get(EventStore).run(calls, new BeginConnectorCall(turn.id, call, 'begin'));
  await rig.restartCore({}, { withConnectors: false });
  try {
    await rig.end(turn, 'Written down.');
    await shown(message, 'Written down.');
  } finally {
    await rig.restartCore();
  }
  expect((await rig.finalPostsIn(message)).map(contentOf)).toEqual([expect.stringContaining('1 change recorded')]);
});

const FAULTS = [{ kind: 'drop_response' }, { kind: 'server_error' }, { kind: 'rate_limit', retry_after: 0 }];

test.each(FAULTS)('the answer shows once when each streaming call meets $kind', async (fault) => {
  const methods = ['chat.startStream', 'chat.appendStream', 'chat.stopStream'];
  for (const method of methods) {
    const [first, second] = [`${fault.kind} ${method} first`, ` second`];
    const { message, turn } = await rig.ask();
    const before = (await slack.calls(method)).length;
    await slack.fault({ method, ...fault });
    rig.delta(turn, 0, first);
    await slack.waitForCall('chat.startStream', ({ args }) => args.markdown_text === first);
    if (method === 'chat.appendStream') {
      rig.delta(turn, first.length, second);
      await slack.waitFor(
        'the append',
        () => slack.calls(method),
        (calls) => calls.length > before,
      );
    }
    await rig.end(turn, `${first}${second}.`);
    expect(await finalTexts(message)).toEqual([`${first}${second}.`]);
    expect((await slack.calls(method))[before].fault).toBe(fault.kind);
  }
});

test.each(FAULTS)('an answer with no deltas shows once when its post meets $kind', async (fault) => {
  const { message, turn } = await rig.ask();
  await slack.fault({ method: 'chat.postMessage', ...fault });
  await rig.end(turn, 'Only once');
  expect(await finalTexts(message)).toEqual(['Only once']);
  expect((await slack.calls('chat.postMessage')).at(-1).args).toMatchObject({ unfurl_links: 'false' });
});

test('a failed turn says why, and a silent one says that it is over', async () => {
  const { message, turn } = await streaming('Never recorded');
  await rig.end(turn, undefined, { status: 'failed', reason: 'The model said <!here> 500.' });
  await rig.end(await rig.turnFor(await slack.say('ada', 'dm-ada', 'again', message.ts)));
  expect(await finalTexts(message)).toEqual([
    expect.stringMatching(/The model said &lt;!here&gt; 500\.\nSend another message when/),
    expect.stringContaining('nothing to add'),
  ]);
});

test('a message behind another shows an hourglass until its turn starts', async () => {
  const { message, turn } = await rig.ask();
  const { ts } = await slack.say('ada', 'dm-ada', 'and this', message.ts);
  const reactionsAre = (names) =>
    slack.waitForMessage(
      'dm-ada',
      (one) => one.ts === ts && String(one.reactions?.map(({ name }) => name).sort()) === names,
    );
  await reactionsAre('eyes,hourglass_flowing_sand');
  await rig.end(turn, 'first');
  expect((await reactionsAre('eyes')).text).toBe('and this');
});

test("an answer for a channel that the app has left goes to the person's DM", async () => {
  const { turn } = await rig.ask('<@adjutant> hi', 'general');
  await slack.fault({ method: 'chat.postMessage', kind: 'error', error: 'not_in_channel' });
  await rig.end(turn, 'Found you');
  expect(await slack.waitForMessage('dm-ada', ({ text }) => text === 'Found you')).toHaveProperty('username');
});

test('where streams and statuses are refused, a reply is posted and edited', async () => {
  for (const method of ['chat.startStream', 'agents.sessions.setStatus']) {
    await slack.fault({ method, kind: 'error', error: 'feature_not_enabled', times: 100 });
  }
  const before = (await slack.calls('chat.startStream')).length;
  const { message, turn } = await streaming('Plain');
  rig.delta(turn, 5, ' and simple');
  await shown(message, 'Plain and simple');
  await rig.end(turn, 'Plain and simple.');
  expect(await finalTexts(message)).toEqual(['Plain and simple.']);
  expect(await slack.calls('chat.startStream')).toHaveLength(before + 1);
  await rig.restart();
});
