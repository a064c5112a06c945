import fs from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, jest, test } from '@jest/globals';
import { BorrowAccessToken, Disconnect, FindBot, FindPerson, idFrom, ReportRefusedToken } from '#contracts';
import { Texts } from '#eventing';
import { filesHolding } from '../../../test/support/files-holding.js';
import { buttonLabels, contentOf } from '../../../test/support/playground.js';
import { codeOn, enterCode, signIn, waitForCode } from '../../../test/support/sign-in.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { untilHandled } from '../../../test/support/quiet.js';
import { Line } from '../receivers/line.js';

const RULES = { deviceFlow: true, codeSeconds: 900, intervalSeconds: 0 };
let rig, slack;
beforeAll(async () => ({ slack } = rig = await startSlackApp()));
beforeEach(() => slack.post('/github/sign-in', RULES));
afterAll(() => rig?.stop());

const githubOf = async (id) => (await rig.core.send(new FindPerson({ id })))?.github;
const disconnect = (id) => rig.core.send(new Disconnect(id, {}));
const cardsFor = async (person) =>
  (await slack.messages(`dm-${person}`)).filter((one) => one.bot_id && !one.thread_ts && !one.ephemeral_to);
const homeSaying = (user, words) =>
  slack.waitFor(
    `Home to say ${words}`,
    async () => JSON.stringify((await slack.views(user)).home ?? ''),
    (home) => home.includes(words) && home,
  );
async function finish(message) {
  const turn = await rig.turnFor(message);
  await rig.end(turn, 'ok');
  return rig.core.get(Texts).read(turn.prompt);
}

test('a newcomer gets one private card, and their messages run once and in order after restarts', async () => {
  await slack.nextDelivery({ twice: true });
  const first = await slack.say('dee', 'general', '<@adjutant> one');
  const card = await waitForCode(slack, 'dee');
  const second = await slack.say('dee', 'general', 'two', first.ts);
  const third = await slack.say('dee', 'dm-dee', 'three');
  await slack.waitForMessage(
    'dm-dee',
    ({ thread_ts, text }) => thread_ts === third.ts && text.includes('kept your message'),
  );
  await untilHandled(rig.core);
  const pointers = (await slack.messages('general')).filter(({ bot_id }) => bot_id);
  expect(pointers[0]).toMatchObject({ ephemeral_to: 'dee', text: expect.stringContaining('direct messages') });
  expect(pointers.filter((one) => !one.ephemeral_to || codeOn(one))).toEqual([]);

  await rig.restart(() => rig.restartCore());
  expect(await enterCode(slack, 'dee')).toMatchObject({ ts: card.ts, text: 'Signed in as dee' });
  expect([await finish(first), await finish(second), await finish(third)]).toEqual(['one', 'two', 'three']);
  expect(await finish(await slack.say('dee', 'general', 'four', first.ts))).toBe('four');
  await untilHandled(rig.core);
  expect(await cardsFor('dee')).toHaveLength(1);
  expect(await rig.core.send(new FindBot({ id: 'chief-dee' }))).toMatchObject({ name: 'Chief of Staff' });
  expect(await rig.core.get(Texts).find(`lobby.${idFrom('general', first.ts)}`)).toBeUndefined();
  await slack.openHomeTab('dee', 'Settings');
  expect(await homeSaying('dee', 'Signed in as dee')).toContain('Copilot plan: business');
});

test('Disconnect asks first, and a code that expires or is denied is replaced on the same card', async () => {
  expect(await homeSaying('dee', 'Disconnect')).toContain('Disconnect GitHub?');
  await slack.clickInView('dee', 'home', 'Disconnect');
  await homeSaying('dee', 'You are not signed in');

  await slack.post('/github/sign-in', { codeSeconds: 1 });
  const message = await slack.say('dee', 'dm-dee', 'still wanted');
  const card = await slack.waitForButton('dm-dee', 'Get a new code', ({ text }) => text.includes('expired'));
  await slack.post('/github/sign-in', RULES);
  await slack.click('dee', card, 'Get a new code');
  expect(await enterCode(slack, 'dee', 'dee', 'deny')).toMatchObject({
    ts: card.ts,
    text: expect.stringContaining('denied'),
  });
  await slack.click('dee', card, 'Get a new code');
  expect(await enterCode(slack, 'dee')).toMatchObject({ ts: card.ts, text: 'Signed in as dee' });
  expect(await finish(message)).toBe('still wanted');
});

test('an account belongs to one person, until they change to another', async () => {
  await expect(signIn(slack, 'ben', 'dee')).rejects.toThrow('Someone else is signed in with that GitHub account');
  expect((await githubOf('ben')).login).toBe('ben');
  await signIn(slack, 'dee', 'gus');
  expect(await rig.core.send(new FindPerson({ githubId: 1004 }))).toBeUndefined();
  await signIn(slack, 'ben', 'dee');
  expect([await githubOf('dee'), await githubOf('ben')]).toEqual([
    { login: 'gus', id: 1003 },
    { login: 'dee', id: 1004 },
  ]);
  expect((await cardsFor('ben')).map(({ text }) => text)).toEqual(['Signed in as dee']);
});

test('a revoked sign-in, and a seeded one with no token, each give one Sign in again card', async () => {
  await slack.post('/github/revocations', { user: 'dee' });
  const reports = [1, 2, 3].map(() => rig.core.send(new ReportRefusedToken({ personId: 'ben' })));
  expect(await Promise.all(reports)).toEqual([1, 2, 3].map(() => ({ signedOut: true })));
  const borrowing = rig.core.send(new BorrowAccessToken({ personId: 'ada' }));
  await expect(borrowing).rejects.toMatchObject({ code: 'sign-in-again' });

  for (const person of ['ada', 'ben']) {
    const card = await slack.waitForButton(`dm-${person}`, 'Sign in again');
    await slack.click(person, card, 'Sign in again');
    expect(await enterCode(slack, person)).toMatchObject({ ts: card.ts, text: `Signed in as ${person}` });
    expect((await cardsFor(person)).flatMap(buttonLabels)).toEqual([]);
  }
});

test('ten messages are kept, and one that is over a day old is not run', async () => {
  await disconnect('dee');
  const thread = await slack.say('dee', 'dm-dee', 'message 0');
  const old = { channel: 'dm-dee', channel_type: 'im', user: 'dee', ts: '5.000001', thread_ts: thread.ts };
  const body = { type: 'event_callback', event: { type: 'message', text: 'from long ago', ...old } };
  rig.app.get(Line).receiver.client.emit('slack_event', { body, ack: jest.fn() });
  await slack.waitForMessage('dm-dee', ({ text }) => text.includes('waited over a day'));
  const messages = [thread];
  for (let count = 1; count <= 10; count++)
    messages.push(await slack.say('dee', 'dm-dee', `message ${count}`, thread.ts));
  await slack.waitForMessage('dm-dee', ({ text }) => text.includes('have not kept this one'));

  await enterCode(slack, 'dee');
  const after = await slack.say('dee', 'dm-dee', 'message 11', thread.ts);
  const prompts = [];
  for (const message of [...messages.slice(0, 10), after]) prompts.push(await finish(message));
  expect(prompts).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11].map((count) => `message ${count}`));
});

test('no token or device code is in the clear in the stores, the log or Slack, even after failures', async () => {
  const secrets = [];
  const realFetch = fetch;
  const fetches = jest.spyOn(globalThis, 'fetch').mockImplementation(async (url, init) => {
    const response = await realFetch(url, init);
    const answer = String(url).includes('/github/login/') ? await response.clone().json() : {};
    secrets.push(...[answer.device_code, answer.access_token, answer.refresh_token].filter(Boolean));
    return response;
  });
  const writes = jest.spyOn(fs, 'writeSync');
  const borrow = () => rig.core.send(new BorrowAccessToken({ personId: 'dee' }));

  await slack.post('/github/sign-in', { tokenSeconds: 3600 });
  await slack.post('/github/faults', { fault: 500, path: '/access_token' });
  await signIn(slack, 'dee');
  await slack.post('/github/sign-in', { tokenSeconds: 28_800 });
  await slack.post('/github/faults', { fault: 500, path: '/access_token' });
  await expect(borrow()).rejects.toThrow('GitHub answered 500');
  expect((await borrow()).token).toBe(secrets[3]);
  const log = writes.mock.calls.map(([, text]) => String(text)).join('');
  [fetches, writes].forEach((spy) => spy.mockRestore());

  expect(secrets).toHaveLength(5);
  expect(log).toMatch(/A sign-in could not be checked[^]*A request failed/);
  const said = log + JSON.stringify(await slack.calls());
  expect(secrets.filter((secret) => said.includes(secret))).toEqual([]);
  // The search can see into both stores, since it finds what they do hold.
  for (const store of ['nats', 'postgres'])
    expect(filesHolding(join(rig.servers.home, store), ['chief-dee'])).not.toEqual([]);
  expect(filesHolding(rig.servers.home, secrets)).toEqual([]);
});

test('a sign-in app that is down, off, wrong or missing is named with its fix', async () => {
  await disconnect('dee');
  const cardSaying = (words) =>
    slack.waitForButton('dm-dee', 'Get a new code', (one) => contentOf(one).includes(words));
  await slack.post('/github/faults', { fault: 500, path: '/login/device/code' });
  await slack.say('dee', 'dm-dee', 'hello');
  const card = await cardSaying('It may be down');
  await slack.post('/github/sign-in', { deviceFlow: false });
  await slack.click('dee', card, 'Get a new code');
  await cardSaying('Enable Device Flow');

  for (const [clientId, fix] of [
    ['Iv23liWrong', 'to the Client ID'],
    ['', 'adjutant setup'],
  ]) {
    await rig.restartCore({ ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID: clientId });
    await slack.click('dee', card, 'Get a new code');
    expect((await cardSaying(fix)).ts).toBe(card.ts);
  }
});
