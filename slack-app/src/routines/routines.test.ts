import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { AddBot, CountCall, DeleteBot, Disconnect, FindRoutine, ListRoutines, ListRunningTurns } from '#contracts';
import { MayUseApp, OrderRoutine, SaveRoutine, ScheduleCheck, SetCaps, SignIn, spenderOf } from '#contracts';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { until } from '../../../test/support/until.js';

let rig, slack;
beforeAll(async () => {
  rig = await startSlackApp();
  slack = rig.slack;
});
afterAll(() => rig?.stop());

const send = (message) => rig.core.send(message);
const find = (routineId) => send(new FindRoutine({ routineId }));
const order = ({ botId, routineId, owner }, order) =>
  send(new OrderRoutine(botId, { routineId, owner, order, now: new Date().toISOString() }));
const running = async () => (await send(new ListRunningTurns({}))).map(({ turn }) => turn);
const runOf = ({ routineId }) =>
  until('a run', async () => (await running()).find(({ routine }) => routine?.id === routineId));
const once = ({ routineId }, matches) =>
  until(`the routine to match ${matches}`, async () => matches(await find(routineId)));
const said = async (words, channel = 'dm-ada') =>
  (await slack.messages(channel)).filter(({ text }) => text.includes(words));
const home = async (tab, user = 'ada') => JSON.stringify(await slack.openHomeTab(user, tab));

async function make(name, { owner = 'ada', botId = `chief-${owner}`, cron = '* * * * * *' } = {}) {
  const routine = { botId, routineId: randomUUID(), owner };
  await send(new SaveRoutine({ ...routine, name, prompt: 'Do it.', cron, isNew: true }));
  return routine;
}

afterEach(async () => {
  for (const owner of ['ada', 'ben']) {
    for (const routine of await send(new ListRoutines({ owner }))) await order(routine, 'delete');
  }
  await until('its runs to stop', async () => !(await running()).length);
});

test('a routine is made, run, edited, paused and deleted in App Home', async () => {
  const press = async (label) => {
    await slack.openHomeTab('ada', 'Bots');
    await slack.clickInView('ada', 'home', label);
  };
  await press('New routine');
  expect(JSON.stringify(await slack.waitForView('ada', 'modal'))).toContain('"initial_value":"Europe/London"');
  const words = { name: 'Digest', prompt: 'Sum up.' };
  for (const [fields, field] of [
    [{ cron: '0 0 30 2 *' }, 'cron'],
    [{ cron: '0 9 * * *', zone: 'Mars' }, 'zone'],
    [{ at: '2001-01-01 09:00' }, 'at'],
  ]) {
    expect(Object.keys((await slack.submitModal('ada', { ...words, ...fields })).errors)).toEqual([field]);
  }
  await slack.submitModal('ada', { ...words, cron: ' 0  9 29 february * ', zone: 'asia/tokyo' });
  expect(JSON.stringify(await slack.waitForView('ada', 'modal'))).toMatch(
    /only in February \(Asia\/Tokyo\).*Next: (\w+ 29 Feb \d+ at 09:00(; )?){3}/,
  );
  await slack.closeModal('ada');
  const [routine] = await send(new ListRoutines({ owner: 'ada' }));

  await press('Run now');
  const turn = await runOf(routine);
  expect(await said('"Digest", run at your request')).toMatchObject([
    { ts: turn.audience.ts, username: 'Chief of Staff' },
  ]);
  await rig.end(turn, undefined, { status: 'failed', reason: 'The model is away.' });
  await once(routine, ({ last }) => last);
  expect(await home('Needs you')).toMatch(/Digest.*The last run failed on .* The model is away/);
  await slack.clickInView('ada', 'home', 'Dismiss');
  await once(routine, ({ last }) => last.dismissed);
  expect(await home('Needs you')).not.toContain('Digest');

  await press('Edit routine');
  await slack.waitForView('ada', 'modal');
  await slack.submitModal('ada', { cron: '', at: '2099-01-31 9am' });
  await slack.closeModal('ada');
  await press('Pause');
  await once(routine, ({ paused }) => paused);
  expect(await home('Bots')).toMatch(/Once, on Sat 31 Jan 2099 at 09:00 \(Asia\/Tokyo\).*Paused/);
  await slack.clickInView('ada', 'home', 'Delete routine');
  await once(routine, (found) => !found);
});

test('a busy bot queues one run, and a cap pauses it with one notice until it lifts', async () => {
  const { turn: chat } = await rig.ask('Keep busy');
  const routine = await make('Ticker');
  await once(
    routine,
    ({ waiting, nextAt, nextRuns }) => waiting && Date.parse(nextRuns[0]) - Date.parse(nextAt) > 2000,
  );
  expect(await said('"Ticker"')).toEqual([]);
  await rig.end(chat, 'Done.');
  const turn = await runOf(routine);
  expect(await said('"Ticker"')).toMatchObject([{ text: expect.stringContaining('stands for all those since') }]);

  const tokens = { input: 2000, output: 0, cached: 0 };
  await send(new CountCall({ turnId: turn.id, callId: 'call', spender: spenderOf(turn), tokens }));
  await send(new SetCaps('acme', { member: 1000, by: 'ada' }));
  const other = await make('Other');
  await rig.end(turn, 'Tick.');
  for (const one of [routine, other]) await once(one, ({ held }) => held === 'cap');
  expect(await home('Settings')).toContain('Routine Ticker: about 2,000 today');
  await send(new SetCaps('acme', { by: 'ada' }));
  await until(
    'a run to be announced',
    async () => (await said('Routine "')).filter(({ text }) => /Ticker|Other/.test(text)).length === 2,
  );
  await slack.waitForMessage('dm-ada', ({ text }) => text.includes('your routines are paused'));
  expect(await said('your routines are paused')).toHaveLength(1);
});

test('nothing runs for an owner who is signed out or deactivated, or for a deleted bot', async () => {
  await send(new AddBot({ botId: 'scout', by: 'ada', name: 'Scout' }));
  const turn = await runOf(await make('Scouting', { botId: 'scout' }));
  await send(new DeleteBot('scout', { by: 'ada', keepFiles: false }));
  expect(await send(new ListRoutines({ owner: 'ada' }))).toEqual([]);
  await until('its run to end', async () => !(await running()).some(({ id }) => id === turn.id));

  await send(new Disconnect('ben', {}));
  const routine = await make('Watch', { owner: 'ben' });
  await slack.waitForMessage('dm-ben', ({ text }) => text.includes('You are signed out, so your routines are paused'));
  await slack.post('/slack/people/ben', { deleted: true });
  await until('the app to hear', async () => !(await send(new MayUseApp({ personId: 'ben' }))));
  await send(new SignIn('ben', { github: { login: 'ben', id: 2 } }));
  await once(routine, ({ paused }) => paused === 'owner-gone');
  expect((await find(routine.routineId)).runs).toBe(0);
  await slack.post('/slack/people/ben');
});

test('a check that keeps failing says so once, and only its owner cancels it', async () => {
  const { message, turn: chat } = await rig.ask('<@adjutant> watch the deploy', 'general');
  await rig.end(chat, 'I will.');
  const check = { botId: 'chief-ada', routineId: 'deploy', owner: 'ada' };
  const origin = { thread: message, conversationId: chat.conversationId, computerId: chat.computerId };
  await send(
    new ScheduleCheck({ ...check, origin, name: 'Deploy', prompt: 'Look.', afterMinutes: 60, everyMinutes: 60 }),
  );
  await make('Private matter', { cron: '0 0 29 2 *' });
  for (const failures of [1, 2, 3]) {
    await order(check, 'run');
    await rig.end(await runOf(check), 'Unseen.', { status: 'failed', reason: 'No route.' });
    await once(check, (found) => found.failures === failures);
  }
  await slack.waitForMessage('general', ({ text }) => text.includes('failed 3 times'));
  await slack.say('ada', 'general', '<@adjutant> Routines!', message.ts);
  const list = await slack.waitForButton('general', 'Cancel check', ({ text }) => text.startsWith('Deploy'));
  expect(JSON.stringify(list)).not.toContain('Private matter');

  await slack.click('ben', list, 'Cancel check');
  await slack.waitForMessage('general', ({ ephemeral_to }) => ephemeral_to === 'ben');
  await slack.click('ada', list, 'Cancel check');
  await slack.waitForMessage('general', ({ text }) => text === 'Check cancelled: Deploy');
  const posts = (await rig.postsIn(message)).filter(({ ephemeral_to }) => !ephemeral_to);
  expect(posts.map(({ text }) => text.split('\n')[0]).sort()).toEqual([
    ':warning: The check "Deploy" has failed 3 times in a row.',
    'Check cancelled: Deploy',
    'Check ended: Deploy',
    'Deploy',
    'I will.',
  ]);
});

test('a run is stopped at its time limit', async () => {
  await rig.restartCore({ ADJUTANT_ROUTINE_SECONDS: '1' });
  const routine = await make('Slow', { cron: '0 0 29 2 *' });
  await order(routine, 'run');
  expect(await once(routine, ({ last }) => last)).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('limit of 1 second'),
  });
});
