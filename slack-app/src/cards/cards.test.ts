import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { AddJob, ExpireApproval, FileTask, FindApproval, LinkPullRequest, queueTurn } from '#contracts';
import { RequestApproval, SettleApproval, UpdateTask, WithdrawApproval } from '#contracts';
import { Context, EventingAdmin, Texts } from '#eventing';
import { aPush, aTurn, shaOf } from '../../../test/support/examples.js';
import { buttonLabels, contentOf } from '../../../test/support/playground.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { untilHandled } from '../../../test/support/quiet.js';

let rig, slack, send;
beforeAll(async () => {
  ({ slack } = rig = await startSlackApp());
  ({ send } = rig.core);
});
afterEach(() => slack.clearFaults());
afterAll(() => rig?.stop());

const FUTURE = '2999-01-01T00:00:00.000Z';

const saying = ({ channel, ts }, words) =>
  slack.waitForMessage(channel, (one) => one.ts === ts && contentOf(one).includes(words));
const statusOf = async (id) => (await send(new FindApproval({ id }))).status;
const request = (id, turn, action = aPush()) =>
  send(new RequestApproval(id, { turn, action, parkAt: FUTURE, expiresAt: FUTURE }));

async function waitingCard(action) {
  const [id, { message, turn }] = [randomUUID(), await rig.ask('<@adjutant> push it', 'general')];
  await request(id, turn, action);
  return {
    id,
    message,
    card: await slack.waitForButton('general', 'Approve', ({ thread_ts }) => thread_ts === message.ts),
  };
}

const file = (title, fields = {}) =>
  send(
    new FileTask({
      taskId: randomUUID(),
      projectId: 'shop',
      title,
      requester: 'ada',
      conversationId: randomUUID(),
      detail: 'Do it',
      ...fields,
    }),
  );
const cardOf = (channel, title) => slack.waitForMessage(channel, ({ text }) => text.includes(`${title}: `));

test('only the approver can answer, a double click acts once, and the card follows the outcome', async () => {
  const { id, message, card } = await waitingCard();
  expect(card.text).toContain('<@ada>, Chief of Staff asks');
  await slack.click('ben', card, 'Approve');
  const refusal = await slack.waitForMessage('general', ({ ephemeral_to }) => ephemeral_to === 'ben');
  expect(refusal).toMatchObject({ thread_ts: message.ts, text: expect.stringContaining('Only the person who asked') });
  expect(await statusOf(id)).toBe('pending');

  await slack.fault({ method: 'chat.update', kind: 'server_error', times: 1000 });
  await Promise.all([slack.click('ada', card, 'Approve'), slack.click('ada', card, 'Approve')]);
  expect(await statusOf(id)).toBe('granted');
  await rig.restart(() => slack.clearFaults());
  expect(buttonLabels(await saying(card, 'Landing it now'))).toEqual([]);
  await send(new SettleApproval(id, { succeeded: false, summary: 'The branch had moved.' }));
  await saying(card, 'but it failed. The branch had moved.');
  expect(await rig.postsIn(message)).toHaveLength(2);
});

test.each([
  ['Declined by <@ada>', ({ card }) => slack.click('ada', card, 'Decline')],
  ['expired with no answer, and nothing ran', ({ id }) => send(new ExpireApproval(id, {}))],
  ['withdrawn, and nothing ran. Job over.', ({ id }) => send(new WithdrawApproval(id, { reason: 'Job over.' }))],
])('a card that ends says "%s" and loses its buttons', async (words, end) => {
  const waiting = await waitingCard();
  await end(waiting);
  expect(buttonLabels(await saying(waiting.card, words))).toEqual([]);
});

test('an answer that cannot be stored is told, and the card still works', async () => {
  const { id, card } = await waitingCard();
  const context = rig.app.get(Context);
  const real = context.send;
  const broken = jest
    .spyOn(context, 'send')
    .mockImplementation((message) =>
      message.type === 'approval.answer' ? Promise.reject(new Error('down')) : real(message),
    );
  await slack.click('ada', card, 'Approve');
  await slack.waitForMessage(
    'general',
    ({ ephemeral_to, text }) => ephemeral_to === 'ada' && text.includes('press again'),
  );
  broken.mockRestore();
  await slack.click('ada', card, 'Approve');
  expect(await statusOf(id)).toBe('granted');
});

test('when Slack refuses the blocks, a simpler card shows the same push and its buttons work', async () => {
  await slack.fault({ method: 'chat.postMessage', kind: 'error', error: 'invalid_blocks', containing: 'rich_text' });
  const { id, card } = await waitingCard();
  expect(contentOf(card)).not.toContain('rich_text');
  expect(contentOf(card)).toContain('Add a footer');
  await slack.click('ada', card, 'Approve');
  expect(await statusOf(id)).toBe('granted');
});

test('when Slack refuses every form, the thread is told and the card comes later', async () => {
  await slack.fault({
    method: 'chat.postMessage',
    kind: 'error',
    error: 'invalid_blocks',
    containing: 'Decline',
    times: 4,
  });
  const { message } = await waitingCard();
  expect((await rig.postsIn(message)).map(({ text }) => text)).toEqual([
    expect.stringContaining('Slack refused to show an approval card (invalid_blocks)'),
    expect.stringContaining('asks for your approval'),
  ]);
});

test("all of a pull request's description can be read", async () => {
  const text = `${'a & b < c\n'.repeat(2000)}the end`;
  const body = await rig.core.get(Texts).put('shop', 'body', text);
  const { message } = await waitingCard({
    kind: 'pull-request',
    repo: 'acme/shop',
    head: 'footer',
    base: 'main',
    sha: shaOf('a'),
    title: 'Footer',
    body,
  });
  await slack.waitForMessage('general', (one) => contentOf(one).includes('the end'));
  const quotes = (await rig.postsIn(message))
    .flatMap(({ blocks }) => blocks.flatMap(({ elements = [] }) => elements))
    .filter(({ type }) => type === 'rich_text_quote');
  expect(quotes.map(({ elements }) => elements[0].text).join('')).toBe(text);
});

test('one card follows a task in its thread, and only a question or an outcome calls the requester', async () => {
  const { message: thread } = await rig.ask();
  await slack.fault({ method: 'chat.postMessage', kind: 'drop_response' });
  const { id: taskId } = await file('Add a footer', { thread, acceptance: 'Every page has it' });
  const card = await cardOf('dm-ada', 'Add a footer');
  expect(card).toMatchObject({ thread_ts: thread.ts, text: expect.stringMatching(/^shop #\d+ .*: Accepted$/) });

  await send(new UpdateTask({ taskId, question: 'Which colour?' }));
  expect(contentOf(await saying(card, 'Needs your input'))).toMatch(
    /Which colour\?.*To answer, reply in this thread\./,
  );
  await slack.waitForMessage('dm-ada', ({ text }) => text.includes('needs your input'));
  await send(new AddJob(taskId, { jobId: 'job-1', kind: 'engineer', requester: 'ada', commands: {}, places: 1 }));
  await saying(card, 'The engineer is working');
  await send(new LinkPullRequest(taskId, { number: 2, url: 'https://github.com/acme/shop/pull/2', sha: shaOf('a') }));
  expect((await saying(card, '<https://github.com/acme/shop/pull/2|')).text).toContain('Pull request opened');
  await send(new UpdateTask({ taskId, status: 'abandoned' }));
  await slack.waitForMessage('dm-ada', ({ text }) => text.includes('was abandoned'));

  expect((await rig.postsIn(thread)).map(({ text }) => text)).toEqual([
    expect.stringMatching(/: Abandoned$/),
    expect.stringMatching(/^<@ada> .* needs your input\. Which colour\?$/),
    expect.stringMatching(/^<@ada> .* was abandoned\.$/),
  ]);
});

test("a task with no thread gets its card in the project's channel, first, and the rest under it", async () => {
  await rig.restart(async () => {
    const audience = { kind: 'task', taskId: (await file('Tidy up')).id };
    const turn = aTurn({ agent: { kind: 'coordinator', projectId: 'attic' }, audience });
    await send(queueTurn(turn));
    await request('under-the-card', turn);
    await rig.end(turn, 'On it');
  });
  const approval = await slack.waitForButton('shop', 'Approve');
  const reply = await slack.waitForMessage('shop', ({ text }) => text === 'On it');
  const [card, ...rest] = await slack.messages('shop');
  expect(card.text).toContain('Tidy up');
  expect(card.thread_ts).toBeUndefined();
  expect(rest).toHaveLength(2);
  expect([approval.thread_ts, reply.thread_ts]).toEqual([card.ts, card.ts]);
});

test("with no channel either it goes to the requester's DM, and App Home lists it with what waits", async () => {
  const task = await file('Sweep', { projectId: 'attic', requester: 'ben' });
  expect((await cardOf('dm-ben', 'Sweep')).thread_ts).toBeUndefined();
  await request('for-ben', aTurn({ requester: 'ben', audience: { kind: 'task', taskId: task.id } }));
  await slack.waitForButton('dm-ben', 'Approve');
  const home = JSON.stringify(await slack.openHomeTab('ben', 'Needs you'));
  expect(home).toMatch(/<http[^|]+\|attic #1>\* {2}Sweep/);
  expect(home).not.toContain('Tidy up');
});

test('a rebuild says nothing in Slack', async () => {
  const writes = async () => (await slack.calls()).filter(({ method }) => /^chat\.(post|update)/.test(method)).length;
  await untilHandled(rig.core);
  const before = await writes();
  await rig.core.get(EventingAdmin).rebuild();
  await cardOf('shop', (await file('After the rebuild')).title);
  await untilHandled(rig.core);
  expect(await writes()).toBe(before + 1);
});
