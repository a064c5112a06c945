import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { ListRunningTurns, MayUseApp } from '#contracts';
import { Bus, Texts } from '#eventing';
import { waitForCode } from '../../../test/support/sign-in.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { until } from '../../../test/support/until.js';
import { APPROVE } from '../cards/approval.js';
import { button, buttons } from '../cards/blocks.js';
import { DISCONNECT } from '../cards/sign-in.js';
import { Line } from '../receivers/line.js';
import { Slack } from '../slack/slack.js';
import { Directory } from './directory.js';

let rig, slack;
beforeAll(async () => ({ slack } = rig = await startSlackApp()));
afterAll(() => rig?.stop());
afterEach(async () => {
  jest.restoreAllMocks();
  await slack.clearFaults();
  await change('people', 'ben', {});
  await change('channels', 'general', {});
});

async function change(kind, id, attributes) {
  await slack.post(`/slack/${kind}/${id}`, attributes);
  await slack.waitForAcks();
  rig.app.get(Directory).forget(id);
}
const toldAfter = ({ channel, ts }, words) =>
  slack.waitForMessage(channel, (one) => one.bot_id && one.ts > ts && one.text.includes(words));
const hasTurn = async ({ ts }) =>
  (await rig.core.send(new ListRunningTurns({}))).some(({ turn }) => turn.messageTs === ts);
const answer = async (message) => rig.end(await rig.turnFor(message), 'ok');

test.each([
  ['is a guest', { is_restricted: true }],
  ['is a guest', { is_ultra_restricted: true }],
  ['another organisation', { team_id: 'T0OTHER' }],
  ['another organisation', { is_stranger: true }],
  ['is a bot', { is_bot: true }],
  ['is deactivated', { deleted: true }],
])('"%s" is told privately for %j, once, and none of the words are stored', async (words, attributes) => {
  await change('people', 'ben', attributes);
  const put = jest.spyOn(rig.app.get(Texts), 'put');
  await slack.nextDelivery({ twice: true });
  const mention = await slack.say('ben', 'general', '<@adjutant> hello');
  await slack.waitForAcks();
  const direct = await slack.say('ben', 'dm-ben', 'hello');
  expect(await toldAfter(direct, words)).toMatchObject({ thread_ts: direct.ts });
  await toldAfter(mention, words);
  const inChannel = (await slack.messages('general')).filter(({ ts }) => ts > mention.ts);
  expect(inChannel).toMatchObject([{ ephemeral_to: 'ben' }]);
  expect(put).not.toHaveBeenCalled();
  expect(await rig.core.send(new MayUseApp({ personId: 'ben' }))).toBe(false);
});

test("Slack's word that a person has changed counts at once", async () => {
  const mayUse = () => rig.core.send(new MayUseApp({ personId: 'ben' }));
  expect(await mayUse()).toBe(true);
  const forget = jest.spyOn(rig.app.get(Directory), 'forget');
  await slack.post('/slack/people/ben', { deleted: true });
  await until('the event', () => forget.mock.calls.length);
  expect(await mayUse()).toBe(false);
});

test.each([
  ['is shared', { is_ext_shared: true }],
  ['is about to be shared', { is_pending_ext_shared: true }],
])('a channel that %s is refused', async (_name, attributes) => {
  await change('channels', 'general', attributes);
  const told = await toldAfter(await slack.say('ben', 'general', '<@adjutant> hello'), 'shared with another');
  expect(told.ephemeral_to).toBe('ben');
});

test("a channel shared within the organisation is served, until the envelope's flag says otherwise", async () => {
  await change('channels', 'general', { is_org_shared: true });
  await answer(await slack.say('ben', 'general', '<@adjutant> hello'));
  await slack.post('/slack/channels/general', { is_ext_shared: true });
  const message = await slack.say('ben', 'general', '<@adjutant> and now');
  await toldAfter(message, 'shared with another');
  expect(await hasTurn(message)).toBe(false);
});

test("an outsider's clicks, forms and App Home get only the explanation", async () => {
  const blocks = [buttons(button('Approve', APPROVE, { value: 'a1' }), button('Disconnect', DISCONNECT))];
  const card = await rig.app.get(Slack).client.chat.postMessage({ channel: 'general', text: 'A card', blocks });
  await change('people', 'ben', { is_restricted: true });
  const request = jest.spyOn(rig.app.get(Bus), 'attempt');

  let last = card;
  for (const label of ['Approve', 'Disconnect']) {
    await slack.click('ben', card, label);
    expect((last = await toldAfter(last, 'is a guest')).ephemeral_to).toBe('ben');
  }
  const view = { type: 'modal', id: 'V1', callback_id: 'any', state: { values: {} } };
  const body = { type: 'view_submission', team: { id: 'T' }, user: { id: 'ben' }, trigger_id: 't', view };
  const ack = jest.fn();
  rig.app.get(Line).receiver.client.emit('slack_event', { body, ack });
  expect(JSON.stringify(await until('the ack', () => ack.mock.calls[0]))).toContain('is a guest');
  await slack.openHome('ben');
  expect((await slack.waitForView('ben', 'home')).blocks).toMatchObject([
    { text: { text: expect.stringContaining('guest') } },
  ]);
  const asked = request.mock.calls.map(([, type]) => type);
  for (const type of ['approval.find', 'approval.answer', 'person.disconnect']) expect(asked).not.toContain(type);
});

test('while Slack cannot say who someone is, a click does nothing and a message waits', async () => {
  const blocks = [buttons(button('Disconnect', DISCONNECT))];
  const card = await rig.app.get(Slack).client.chat.postMessage({ channel: 'dm-ben', text: 'A card', blocks });
  await slack.fault({ method: 'users.info', kind: 'server_error', times: 1000 });
  // A late redraw of his App Home may have looked him up again.
  rig.app.get(Directory).forget('ben');
  const [member, guest] = [await slack.say('ben', 'dm-ben', 'hello'), await slack.say('gus', 'dm-gus', 'hello')];
  await slack.waitForAcks();
  await slack.click('ben', card, 'Disconnect');
  await toldAfter(card, 'could not tell me who you are');
  await expect(rig.core.send(new MayUseApp({ personId: 'gus' }))).rejects.toThrow('failed');
  expect(await hasTurn(member)).toBe(false);

  await slack.clearFaults();
  await answer(member);
  await toldAfter(guest, 'is a guest');
});

test('the operator can let in guests, other organisations and shared channels, but nobody deactivated', async () => {
  await rig.app.close();
  rig.app = await rig.launch({ ADJUTANT_ALLOW: 'guests, other-organisations, shared-channels' });
  await slack.say('gus', 'dm-gus', 'hello');
  await waitForCode(slack, 'gus');
  await change('channels', 'general', { is_ext_shared: true });
  await change('people', 'ben', { team_id: 'T0OTHER' });
  await answer(await slack.say('ben', 'general', '<@adjutant> hello'));
  await change('people', 'ben', { deleted: true });
  await toldAfter(await slack.say('ben', 'general', '<@adjutant> hello'), 'is deactivated');
});
