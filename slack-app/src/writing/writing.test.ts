import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { DeferApproval, ListRunningTurns, ReadWriting, RequestApproval } from '#contracts';
import { aPush } from '../../../test/support/examples.js';
import { contentOf } from '../../../test/support/playground.js';
import { startSlackApp } from '../../../test/support/slack-app.js';

let rig, slack, send;
beforeAll(async () => {
  ({ slack } = rig = await startSlackApp());
  ({ send } = rig.core);
});
afterAll(() => rig?.stop());

const FUTURE = '2999-01-01T00:00:00.000Z';

async function answerTo(user, channel, text) {
  const { ts } = await slack.say(user, channel, text);
  return slack.waitForMessage(channel, (message) => message.bot_id && message.ts > ts);
}

async function homeShows(words) {
  await slack.openHomeTab('ben', 'Settings');
  await slack.waitFor(
    words,
    () => slack.views('ben'),
    ({ home }) => JSON.stringify(home ?? '').includes(words),
  );
}

test('anyone but an admin is told privately who can', async () => {
  const answer = await answerTo('ben', 'general', '<@adjutant> pause');
  expect(answer).toMatchObject({ ephemeral_to: 'ben', text: expect.stringContaining('Only an admin or owner') });
  expect(await send(new ReadWriting({}))).toBeUndefined();
  await homeShows('Repo writing is on');
});

test('an admin pauses with no turn, and App Home says who did', async () => {
  expect((await answerTo('ada', 'dm-ada', '  PAUSE! ')).text).toContain('Repo writing is paused.');
  expect((await answerTo('ada', 'shop', '<@adjutant> pause.')).text).toContain('was already paused by <@ada>');
  expect((await answerTo('ben', 'dm-ben', 'resume')).text).toContain('Only an admin');
  expect(await send(new ReadWriting({}))).toEqual({ paused: true, by: 'ada', at: expect.any(String) });
  expect(await send(new ListRunningTurns({}))).toEqual([]);
  await homeShows('*Repo writing is paused* by <@ada>');
});

test('an approved card says that it waits, until an admin resumes', async () => {
  const [id, { turn }] = [randomUUID(), await rig.ask('push it')];
  await send(new RequestApproval(id, { turn, action: aPush(), parkAt: FUTURE, expiresAt: FUTURE }));
  const card = await slack.waitForButton('dm-ada', 'Approve');
  const saying = (words) =>
    slack.waitForMessage('dm-ada', (one) => one.ts === card.ts && contentOf(one).includes(words));
  await slack.click('ada', card, 'Approve');
  await send(new DeferApproval(id, {}));
  await saying('An admin has paused repo writing');

  expect((await answerTo('ada', 'general', 'Resume <@adjutant>')).text).toContain('has resumed');
  await saying('Landing it now');
  expect((await answerTo('ada', 'general', '<@adjutant> resume')).text).toContain('is not paused');
});
