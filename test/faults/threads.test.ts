import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { DeliverMessage, heardRef, TOOL_STEPS } from '#contracts';
import { Context, Live, Texts } from '#eventing';
import { AgentStatus } from '../../slack-app/src/replies/agent-status.js';
import { PACE } from '../../slack-app/src/replies/live-lines.js';
import { startSlackApp } from '../support/slack-app.js';

let rig, slack;
beforeAll(async () => ({ slack } = rig = await startSlackApp()));
afterEach(() => (jest.restoreAllMocks(), slack.clearFaults()));
afterAll(() => rig?.stop());

const textsIn = async (thread) => (await rig.finalPostsIn(thread)).map(({ text }) => text);
const shown = ({ channel, ts }, words) =>
  slack.waitForMessage(channel, ({ thread_ts, text }) => thread_ts === ts && text.includes(words));
const statusOf = ({ ts }, status) =>
  slack.waitForOverview(({ sessions }) => sessions.some((one) => one.thread_ts === ts && one.status === status));

async function lose(...message) {
  await slack.nextDelivery({ lost: true });
  return slack.say(...message);
}

test("a DM, a mention and a reply that outlasted Slack's retries are each answered once", async () => {
  const { message: thread, turn } = await rig.ask('<@adjutant> hi', 'general');
  await rig.end(turn, 'Hello');
  const lost = [];
  await rig.restart(async () => {
    await lose('ben', 'general', 'use Postgres', thread.ts);
    lost.push(await lose('ada', 'general', 'do that', thread.ts));
    lost.push(await lose('ada', 'dm-ada', 'anyone?'), await lose('ada', 'shop', '<@adjutant> anyone?'));
    await slack.fault({ method: 'conversations.history', kind: 'server_error' });
  });
  const turns = await Promise.all(lost.map(rig.turnFor));
  expect(await rig.core.get(Texts).find(heardRef(turns[0]))).toContain('use Postgres');
  for (const one of turns) await rig.end(one, 'Back');

  let last;
  await rig.restart(async () => (last = await lose('ada', 'general', 'again', thread.ts)));
  const again = await rig.turnFor(last);
  expect(await rig.core.get(Texts).find(heardRef(again))).toBeUndefined();
  await rig.end(again, 'Again');
  expect(await textsIn(thread)).toEqual(['Hello', 'Back', 'Again']);
  for (const message of lost.slice(1)) expect(await textsIn(message)).toEqual(['Back']);
});

test('an app installed without im:read still recovers the DMs that it knows', async () => {
  await rig.end((await rig.ask()).turn, 'Hello');
  await slack.post('/slack/scopes', { scopes: ['chat:write'] });
  const lost = await lose('ada', 'dm-ada', 'anyone?');
  await slack.dropSockets();
  await rig.end(await rig.turnFor(lost), 'Back');
  await slack.waitForCall('users.conversations', ({ error }) => error === 'missing_scope');
  await slack.post('/slack/scopes');
});

test('thirty reconnects leave one socket, and the next mention is answered', async () => {
  const openSockets = () => process.getActiveResourcesInfo().filter((kind) => kind === 'TCPSocketWrap').length;
  const before = openSockets();
  for (let times = 0; times < 30; times++) {
    const { opened } = await slack.waitForApp();
    await (times % 2 ? slack.dropSockets() : slack.refreshSockets());
    await slack.waitForOverview((now) => now.opened > opened && now.connections === 1);
  }
  // Idle HTTP connections come and go, but a leak would hold an end of each of the thirty.
  expect(openSockets() - before).toBeLessThan(20);
  const { message, turn } = await rig.ask('<@adjutant> still there?', 'general');
  await rig.end(turn, 'Yes');
  expect(await textsIn(message)).toEqual(['Yes']);
});

test('a message is accepted while the agents are slow to start, its author is told, and it runs once', async () => {
  jest.replaceProperty(PACE, 'startingMs', 0);
  const context = rig.app.get(Context);
  const { send } = context;
  let start;
  const started = new Promise((resolve) => (start = resolve));
  jest.spyOn(context, 'send').mockImplementation(async (order) => {
    if (order instanceof DeliverMessage) await started;
    return send(order);
  });
  const message = await slack.say('ada', 'dm-ada', 'hello');
  await slack.waitForAcks();
  await slack.waitForMessage('dm-ada', ({ ts, reactions }) => ts === message.ts && reactions);
  await shown(message, 'still starting up');
  jest.restoreAllMocks();
  start();
  await rig.end(await rig.turnFor(message), 'Here');
  expect(await textsIn(message)).toEqual([expect.stringContaining('no need to send it again'), 'Here']);
});

test('a live line goes on after a restart, and goes when its turn ends during one', async () => {
  jest.replaceProperty(PACE, 'firstStepMs', 0);
  const { message, turn } = await rig.ask();
  const step = (number) => rig.core.get(Live).publish(TOOL_STEPS, { turnId: turn.id, number, tool: 'view' });
  step(1);
  const { ts } = await shown(message, 'step 1');
  await rig.restart();
  step(2);
  expect(await shown(message, 'step 2')).toMatchObject({ ts });
  await rig.restart(() => rig.end(turn, 'Read'));
  expect(await textsIn(message)).toEqual(['Read']);
});

test('a status that no ending took back is active again at start-up', async () => {
  const { message, turn } = await rig.ask();
  await statusOf(message, 'processing');
  jest.spyOn(AgentStatus.prototype, 'end').mockResolvedValue(undefined);
  await rig.restart(() => rig.end(turn, 'Done'));
  await statusOf(message, 'active');
});
