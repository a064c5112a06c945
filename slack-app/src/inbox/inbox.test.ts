import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { idFrom } from '#contracts';
import { EventingAdmin, Texts } from '#eventing';
import { OperatorError, Rates } from '#platform';
import { useUp } from '../../../test/support/rates.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { until } from '../../../test/support/until.js';
import { Line } from '../receivers/line.js';

let rig, slack;
beforeAll(async () => ({ slack } = rig = await startSlackApp()));
afterEach(() => slack.clearFaults());
afterAll(() => rig?.stop());

const promptOf = (turn) => rig.core.get(Texts).read(turn.prompt);
const copyOf = ({ channel, ts }) => rig.core.get(Texts).find(`slack.${idFrom(channel, ts)}`);
const unready = () => rig.core.get(EventingAdmin).unready(['slack-app']);
// A message may be recovered before the socket is back, by the catch-up that followed an earlier connection.
const untilReady = () => until('it to be ready', async () => (await unready()).length === 0);
const receiptOn = ({ channel, ts }) =>
  slack.waitForMessage(channel, (one) => one.ts === ts && one.reactions?.some(({ name }) => name === 'eyes'));

test('a DM gets a receipt and a turn in plain words, and the copy of its text is dropped', async () => {
  const attachments = [{ title: 'Incident', text: 'disk &gt; 90%' }];
  const text = 'fix <http://setup.py|setup.py> &amp; more';
  const message = await slack.post('/slack/messages', { user: 'ada', channel: 'dm-ada', text, attachments });
  expect(await promptOf(await rig.turnFor(message))).toMatch(/^fix setup\.py & more\n\n.*\nIncident\ndisk > 90%\n/);
  await receiptOn(message);
  await until('the copy to go', async () => (await copyOf(message)) === undefined);
});

test.each(['app_mention', 'message'])('a mention sent twice, %s first, and edited, is one turn', async (first) => {
  await slack.nextDelivery({ twice: true, first });
  const { message, turn } = await rig.ask('<@adjutant> hi', 'general');
  await slack.edit('ada', message, '<@adjutant> hi again');
  await slack.waitForAcks();
  await rig.end(turn, 'See https://example.com');
  expect(await promptOf(turn)).toBe('hi');
  expect((await rig.finalPostsIn(message)).map(({ text }) => text)).toEqual(['See https://example.com']);
  expect(await copyOf(message)).toBeUndefined();
});

test("in a channel thread only the owner's own replies count without a mention, in order", async () => {
  const message = await slack.say('ada', 'general', '<@adjutant> first');
  const reply = (user, text) => slack.say(user, 'general', text, message.ts);
  const second = await reply('ada', 'second');
  const ignored = [
    await reply('ben', 'aside'),
    await reply('ada', '<@ben> look'),
    await slack.say('ada', 'general', 'lunch?'),
  ];
  const third = await reply('ada', 'third');
  for (const next of [message, second, third]) await rig.end(await rig.turnFor(next), 'ok');
  await receiptOn(third);
  const shown = await slack.messages('general');
  for (const one of ignored) {
    expect(await copyOf(one)).toBeUndefined();
    expect(shown.find(({ ts }) => ts === one.ts).reactions).toBeUndefined();
  }
});

test('a refusal is told in the DM thread, or privately in a channel', async () => {
  const direct = await slack.say('gus', 'dm-gus', 'hello');
  await slack.say('gus', 'general', '<@adjutant> hello');
  const told = ({ text }) => text.includes('your account is a guest');
  expect(await slack.waitForMessage('dm-gus', told)).toMatchObject({ thread_ts: direct.ts });
  expect(await slack.waitForMessage('general', told)).toMatchObject({ ephemeral_to: 'gus' });
});

// The playground sends only well-formed events, so these enter where the socket hands over to Bolt.
function receive(body) {
  const ack = jest.fn(async () => undefined);
  rig.app.get(Line).receiver.client.emit('slack_event', { body, ack });
  return ack;
}
const acked = (ack) => until('the ack', () => ack.mock.calls.length);

test('a message whose file Slack does not have is answered, and told so', async () => {
  const { message, turn } = await rig.ask();
  await rig.end(turn, 'hi');
  const shared = { channel: 'dm-ada', channel_type: 'im', user: 'ada', ts: '5.000001', thread_ts: message.ts };
  const event = { type: 'message', subtype: 'file_share', text: 'read this', files: [{ id: 'F1' }], ...shared };
  await acked(receive({ type: 'event_callback', event }));
  expect(await promptOf(await rig.turnFor(shared))).toBe('read this');
  await slack.waitForMessage('dm-ada', ({ text }) => text.includes('it has been deleted'));
});

test('malformed payloads are refused, and the next message works', async () => {
  const click = { type: 'block_actions', team: { id: 'T' }, user: { id: 'ada' }, actions: [{ action_id: 'x' }] };
  const events = [undefined, { type: 'message', ts: 5 }].map((event) => ({ type: 'event_callback', event }));
  for (const body of [null, click, ...events]) await acked(receive(body));
  expect(await promptOf((await rig.ask('still there?')).turn)).toBe('still there?');
});

test('a person who is too fast is told once in a thread, and can still stop, and others go on', async () => {
  const { message, turn } = await rig.ask();
  await rig.end(turn, 'hi');
  const aMinuteLater = useUp(rig.app.get(Rates), 'slackMessages', 'ada');
  for (const text of ['one', 'two', 'stop']) await slack.say('ada', 'dm-ada', text, message.ts);
  // A thread's messages are dealt with in order, so the answer to the stop comes last.
  await slack.waitForMessage(
    'dm-ada',
    ({ text, bot_id, thread_ts }) => bot_id && thread_ts === message.ts && /stop|running/i.test(text),
  );
  await rig.turnFor(await slack.say('ben', 'dm-ben', 'hello'));
  aMinuteLater();
  const told = (await rig.finalPostsIn(message)).filter(({ text }) => text.includes('I have not acted'));
  expect(told).toMatchObject([{ text: expect.stringContaining('The limit is 600 messages from one person') }]);
});

test('a press that is over the limit is explained', async () => {
  await slack.openHome('ada');
  await slack.waitForView('ada', 'home');
  const aMinuteLater = useUp(rig.app.get(Rates), 'slackPresses', 'ada');
  await slack.clickInView('ada', 'home', 'Bots');
  expect(JSON.stringify(await slack.waitForView('ada', 'modal'))).toContain('The limit is 1200 presses');
  aMinuteLater();
});

test('the author of a message that is too long to store is told the limit', async () => {
  const { message } = await rig.ask();
  const where = { channel: 'dm-ada', channel_type: 'im', ts: '6.000001', thread_ts: message.ts };
  receive({ type: 'event_callback', event: { type: 'message', user: 'ada', text: 'x'.repeat(1_000_000), ...where } });
  await slack.waitForMessage('dm-ada', ({ text }) => text.includes('bytes long, and the limit is 1000000'));
});

test('a message that cannot be stored is not acked, so Slack sends it again', async () => {
  const put = jest.spyOn(rig.app.get(Texts), 'put').mockRejectedValueOnce(new Error('the disk is full'));
  expect(await promptOf((await rig.ask('keep me')).turn)).toBe('keep me');
  expect(put).toHaveBeenCalledTimes(2);
  put.mockRestore();
});

test('it is unready while Slack is unreachable, and then gets what was sent meanwhile', async () => {
  await slack.fault({ method: 'apps.connections.open', kind: 'server_error', times: 1000 });
  await slack.dropSockets();
  await until('the reason', async () => (await unready()).join().includes('500'));
  const message = await slack.say('ada', 'dm-ada', 'anyone?');
  await slack.clearFaults();
  await untilReady();
  expect(await promptOf(await rig.turnFor(message))).toBe('anyone?');
});

test('a silent socket is reported and replaced, and what Slack gave up on meanwhile is recovered', async () => {
  await slack.fault({ method: 'apps.connections.open', kind: 'server_error', times: 1000 });
  await slack.silenceSockets();
  await slack.nextDelivery({ lost: true });
  const lost = await slack.say('ada', 'dm-ada', 'into the void');
  await until('it to be unready', async () => (await unready()).join().includes('not connected'));
  await slack.clearFaults();
  await untilReady();
  expect(await promptOf(await rig.turnFor(lost))).toBe('into the void');
});

test('a socket that Slack retires is replaced', async () => {
  const { opened } = await slack.overview();
  await slack.refreshSockets();
  await slack.waitForOverview((now) => now.opened > opened && now.connections === 1);
  expect(await promptOf((await rig.ask('and now')).turn)).toBe('and now');
});

test('a start while Slack is down goes on trying', async () => {
  await rig.restart(() => slack.fault({ method: 'auth.test', kind: 'server_error', times: 2 }));
  expect(await promptOf((await rig.ask('up yet?')).turn)).toBe('up yet?');
});

test.each(['ADJUTANT_SLACK_BOT_TOKEN', 'ADJUTANT_SLACK_APP_TOKEN'])('a wrong %s stops the start', async (variable) => {
  const error = await rig.launch({ [variable]: 'wrong' }).catch((reason) => reason);
  expect(error).toBeInstanceOf(OperatorError);
  expect(error.message).toContain(`${variable} (invalid_auth)`);
});
