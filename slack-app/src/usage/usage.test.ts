import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AddJob, CheckCaps, FileTask, laneOf, ListRunningTurns, PauseTurn, spenderOf } from '#contracts';
import { buttonLabels, contentOf } from '../../../test/support/playground.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { spend } from '../../../test/support/spend.js';
import { until } from '../../../test/support/until.js';

let rig, slack;
beforeAll(async () => {
  rig = await startSlackApp({ ADJUTANT_TURNS_AT_ONCE: '1' });
  slack = rig.slack;
  await slack.waitForApp();
});
afterAll(() => rig?.stop());

const send = (message) => rig.core.send(message);
const showing = (channel, words) => slack.waitForMessage(channel, (message) => contentOf(message).includes(words));
const allShowing = async (channel, words) =>
  (await slack.messages(channel)).filter((message) => contentOf(message).includes(words));
async function homeWith(user, words) {
  await slack.openHomeTab(user, 'Settings');
  const read = async () => JSON.stringify((await slack.views(user)).home ?? {});
  return slack.waitFor(`${user}'s Home to say ${words}`, read, (home) => home.includes(words) && home);
}

test('a queued message and a queued job show their place, until they start', async () => {
  const { turn } = await rig.ask();
  const message = await slack.say('ben', 'dm-ben', 'hello');
  await showing('dm-ben', 'queued: it is next');
  const filing = { projectId: 'shop', title: 'Footer', detail: 'Add it', requester: 'ada', conversationId: 'c' };
  await send(new FileTask({ taskId: 'footer', ...filing }));
  await send(new AddJob('footer', { jobId: 'job', kind: 'engineer', requester: 'ada', commands: {}, places: 1 }));
  await showing('shop', 'The engineer is queued: 1 ahead of it.');

  await rig.end(turn, 'Hello');
  await showing('shop', 'The engineer is queued: it is next.');
  await rig.end(await rig.turnFor(message), 'Hello, Ben');
  await showing('shop', 'The engineer is working.');
  await showing('dm-ben', 'Hello, Ben');
  await until('its place to go', async () => (await rig.postsIn(message)).length < 2);
  expect((await rig.postsIn(message)).map(({ text }) => text)).toEqual(['Hello, Ben']);

  const { turn: job } = await until('the job', async () => (await send(new ListRunningTurns({})))[0]);
  await spend(send, job, 1200, 34);
  await rig.end(job, undefined, { status: 'stopped' });
  await showing('shop', '1,234 tokens in 1 model call: 1,200 in, 34 out');
});

test('an owner sets a cap, and raises it from one card, which nobody else can', async () => {
  expect(await homeWith('ben', 'No daily caps')).not.toMatch(/Set caps|<@ada>: /);
  expect(await homeWith('ada', 'Project shop: 1,234 today')).toContain('<@ben>: 0 today');
  await slack.clickInView('ada', 'home', 'Set caps');
  await slack.waitForView('ada', 'modal');
  expect(JSON.stringify(await slack.submitModal('ada', { member: '5.000' }))).toContain('cannot be sure');
  await slack.submitModal('ada', { member: '5k' });
  await homeWith('ben', 'Daily caps: 5,000 for each member');

  const first = await slack.say('ben', 'dm-ben', 'a long job');
  const turn = await rig.turnFor(first);
  await spend(send, turn, 6000);
  await send(new PauseTurn(laneOf(turn), { turn, cap: await send(new CheckCaps(spenderOf(turn))), midTurn: true }));
  const card = await slack.waitForButton('dm-ada', 'Raise to 110,000');
  expect((await showing('dm-ben', 'so this is paused')).text).toContain('<@ada> has a card to raise it');
  await rig.restart();
  await slack.waitForApp();

  await slack.click('ben', card, 'Raise to 110,000');
  await slack.waitForMessage('dm-ada', ({ ephemeral_to, text }) => ephemeral_to === 'ben' && text.includes('owner'));
  expect(await send(new ListRunningTurns({}))).toEqual([]);
  await slack.click('ada', card, 'Raise to 110,000');
  const rest = await rig.turnFor(first);
  expect(buttonLabels(await showing('dm-ada', 'is now 110,000 tokens'))).toEqual([]);
  await spend(send, rest, 104_000);
  await rig.end(rest, 'Finished');
  await showing('dm-ben', 'Finished');
  expect(await allShowing('dm-ben', 'so this is paused')).toHaveLength(1);

  const second = await slack.say('ben', 'dm-ben', 'one more');
  expect((await slack.waitForButton('dm-ada', 'Raise to 220,000')).ts).toBe(card.ts);
  expect((await showing('dm-ada', 'reached again')).thread_ts).toBe(card.ts);
  await slack.click('ada', card, 'Choose a number');
  await until('the form', async () => JSON.stringify((await slack.views('ada')).modal ?? '').includes('for today'));
  expect(JSON.stringify(await slack.submitModal('ada', { limit: '9k' }))).toContain('110,000 tokens are already used');
  await slack.submitModal('ada', { limit: '1m' });
  await rig.turnFor(second);
  await homeWith('ben', 'raised to 1,000,000 for today');
});
