import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { AddBot, DeferApproval, ExpireApproval, FileTask, FindApproval, ListRunningTurns } from '#contracts';
import { ALL_REPOS, PauseWriting, PENDING_PAGE, RequestApproval, WithdrawApproval } from '#contracts';
import { AnswerApproval, FindWork, SettleApproval, TakeNews } from '#contracts';
import { Context, Texts } from '#eventing';
import { aPush, aTurn, shaOf } from '../../../test/support/examples.js';
import { buttonLabels, contentOf } from '../../../test/support/playground.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { until } from '../../../test/support/until.js';
import { pendingCardsOf } from '../approvals/own-card.js';
import { answerByReply } from './typed-answer.js';

let rig, slack, send;
beforeAll(async () => {
  ({ slack } = rig = await startSlackApp());
  ({ send } = rig.core);
});
afterEach(() => slack.clearFaults());
afterAll(() => rig?.stop());

const hoursFromNow = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();
const find = (id) => send(new FindApproval({ id }));
const request = (id, turn, action, hoursAgo = 0) =>
  send(new RequestApproval(id, { turn, action, parkAt: hoursFromNow(-hoursAgo), expiresAt: hoursFromNow(24) }));
const asking = async (question) => ({
  kind: 'question',
  questions: await rig.core.get(Texts).put('bot', randomUUID(), JSON.stringify([question])),
});
const SHIP = { question: 'Ship it?', type: 'yes_no' };

/** A parked card in a new thread. `told` is the prompt of the turn that follows it. */
async function waiting(action, { channel = 'dm-ada', hoursAgo = 0 } = {}) {
  const [id, { message, turn }] = [randomUUID(), await rig.ask('<@adjutant> go ahead', channel)];
  await request(id, turn, action, hoursAgo);
  await rig.end(turn, undefined, { status: 'parked' });
  const saying = (words) =>
    slack.waitForMessage(channel, (one) => one.thread_ts === message.ts && contentOf(one).includes(words));
  const told = async () => {
    const next = await until('the next turn', async () =>
      (await send(new ListRunningTurns({}))).find((one) => one.turn.conversationId === turn.conversationId),
    );
    await rig.end(next.turn, 'Done.');
    return rig.core.get(Texts).read(next.turn.prompt);
  };
  const reply = (text) => slack.say('ada', channel, text, message.ts);
  return { id, message, card: await saying('<@ada>'), saying, told, reply };
}

test('with no blocks a question comes as text, and the reply that it asks for answers it, once', async () => {
  await slack.fault({
    method: 'chat.postMessage',
    kind: 'error',
    error: 'invalid_blocks',
    containing: 'actions',
    times: 2,
  });
  const { card, message, saying, told, reply } = await waiting(await asking(SHIP), { channel: 'general' });
  expect(buttonLabels(card)).toEqual([]);
  expect(card.text).toMatch(/Ship it\?[^]*To answer, reply in this thread/);
  const { ts } = await reply('Yes!');
  expect(await told()).toContain('{"question":"Ship it?","answer":true}');
  await saying('Answered by <@ada>');

  const again = { thread: message, ts, author: 'ada', direct: false };
  expect(await answerByReply(again, { text: 'Yes!' }, rig.app.get(Context))).toBe(true);
});

test('a command stays a command, and earlier words are no answer', async () => {
  const { id, message, saying, told, reply } = await waiting(await asking(SHIP));
  await reply('help');
  await saying('pause');
  const earlier = { thread: message, ts: `${message.ts}1`, author: 'ada', direct: false };
  expect(await answerByReply(earlier, { text: 'yes' }, rig.app.get(Context))).toBe(false);
  expect((await find(id)).status).toBe('pending');
  await reply('only on Friday');
  expect(await told()).toContain('"answer":"only on Friday","ownWords":true');
});

test("a reply may open with the asker's name, and one that names another bot is no answer", async () => {
  await send(new AddBot({ botId: 'scout', by: 'ada', name: 'Scout' }));
  const { saying, told, reply } = await waiting(await asking(SHIP));
  await reply('Scout: book a flight');
  await saying('stays with Chief of Staff');
  await reply('Chief of Staff: yes');
  expect(await told()).toContain('"answer":true');
});

test('stop withdraws a question, and is not its answer', async () => {
  const { saying, reply } = await waiting(await asking(SHIP));
  await reply('Stop!');
  expect(buttonLabels(await saying('This was withdrawn'))).toEqual([]);
});

test("as a new message, a command after a name is about that bot's work alone", async () => {
  await send(new AddBot({ botId: 'scout', by: 'ada', name: 'Scout' }));
  const { id, saying } = await waiting(await asking(SHIP));
  for (const [typed, answer] of [
    ['Scout: stop', 'nothing of yours to stop with Scout'],
    ['scout: Status?', 'running or waiting with Scout'],
    ['Chief of Staff: status', 'Waiting for you on 1 question'],
  ]) {
    const { ts } = await slack.say('ada', 'dm-ada', typed);
    await slack.waitForMessage('dm-ada', ({ thread_ts, text }) => thread_ts === ts && text.includes(answer));
  }
  expect((await find(id)).status).toBe('pending');
  await slack.say('ada', 'dm-ada', 'Chief of Staff: stop');
  await saying('This was withdrawn');
});

test('an answer that a stop overtakes wakes nobody, and is told with the next message', async () => {
  const [id, { message, turn }] = [randomUUID(), await rig.ask('<@adjutant> go ahead', 'dm-ada')];
  await request(id, turn, aPush(), -1);
  await send(new AnswerApproval(id, { verdict: 'granted', by: 'ada' }));
  await slack.say('ada', 'dm-ada', 'stop', message.ts);
  await until('the card to park', async () => (await find(id)).parked);
  await send(new SettleApproval(id, { succeeded: true, summary: 'It has landed.' }));
  const news: string[] = [];
  await until('the news', async () => {
    const refs = await send(new TakeNews({ turn: { ...turn, id: randomUUID() } }));
    news.push(...(await Promise.all(refs.map((ref) => rig.core.get(Texts).read(ref)))));
    return news.join().includes('It has landed.');
  });
  expect((await send(new FindWork({ by: 'ada', conversationId: turn.conversationId }))).turns).toEqual([]);
});

test.each([
  ['chose not to answer', ({ card }) => slack.click('ada', card, "Don't answer")],
  ['expired with no answer', ({ id }) => send(new ExpireApproval(id, {}))],
])('the person and the agent both learn "%s", and that it is no approval', async (words, end) => {
  const question = await waiting(await asking(SHIP));
  await end(question);
  expect(buttonLabels(await question.saying(words))).toEqual([]);
  expect(await question.told()).toMatch(new RegExp(`${words}.*neither an answer nor an approval`));
});

test('a question that is withdrawn says so, and refuses a form that was still open', async () => {
  const { id, card, saying } = await waiting(await asking(SHIP));
  await slack.click('ada', card, 'Other or comment…');
  await slack.waitForView('ada', 'modal');
  await send(new WithdrawApproval(id, { reason: 'You stopped me.' }));
  await saying('This was withdrawn. You stopped me.');
  await slack.submitModal('ada', { 'Pick one': 'Yes' });
  expect(JSON.stringify(await slack.waitForView('ada', 'modal'))).toContain('was withdrawn');
  await slack.closeModal('ada');
  await slack.closeModal('ada');
});

test('typed words never approve, and a card that lapses tells both sides that nothing ran', async () => {
  const { id, saying, told, reply } = await waiting(aPush());
  await reply('approve');
  expect(await told()).toContain('approve');
  expect((await find(id)).status).toBe('pending');
  await send(new ExpireApproval(id, {}));
  await saying('expired with no answer, and nothing ran');
  expect(await told()).toContain('expired with no answer, and nothing reached GitHub');
});

test('a tap fourteen hours later resumes the work', async () => {
  const { card, told } = await waiting(await asking(SHIP), { hoursAgo: 14 });
  await slack.click('ada', card, 'No');
  expect(await told()).toContain('"answer":false');
});

test('App Home answers a choice in its row', async () => {
  const { told } = await waiting(await asking({ question: 'Which teapot?', options: ['Copper', 'Clay'] }));
  expect(JSON.stringify(await slack.openHomeTab('ada', 'Needs you'))).toMatch(/Open the thread.*Which teapot\?/);
  await slack.clickInView('ada', 'home', 'Clay');
  expect(await told()).toContain('"answer":"Clay"');
});

test('when Slack refuses an approval in every form, the way that the thread is given works', async () => {
  await slack.fault({
    method: 'chat.postMessage',
    kind: 'error',
    error: 'invalid_blocks',
    containing: 'Decline',
    times: 99,
  });
  const { id, card } = await waiting(aPush());
  expect(card.text).toContain('press Review under Needs you');
  await slack.openHomeTab('ada', 'Needs you');
  await slack.clickInView('ada', 'home', 'Review');
  expect(JSON.stringify(await slack.waitForView('ada', 'modal'))).toContain('Add a footer');
  await slack.clickInView('ada', 'modal', 'Approve');
  await until('the approval', async () => (await find(id)).status === 'granted');
});

test("during a pause the task's card says what it waits for, and the approval can be taken back", async () => {
  const filing = { taskId: randomUUID(), projectId: 'shop', title: 'Footer', requester: 'ada', detail: 'Do it' };
  const { id: taskId } = await send(new FileTask({ ...filing, conversationId: randomUUID() }));
  const refs = [{ ref: 'refs/heads/footer', to: shaOf('a'), rewritesHistory: false, taskId }];
  const { id, card, saying, told } = await waiting(aPush({ refs }));
  await slack.waitForMessage('shop', (one) => contentOf(one).includes('waiting for approval'));
  await slack.click('ada', card, 'Approve');
  await send(new PauseWriting(ALL_REPOS, { by: 'ada', at: hoursFromNow(0) }));
  await send(new DeferApproval(id, {}));
  await slack.waitForMessage('shop', (one) => contentOf(one).includes('waiting for an admin to resume'));
  await slack.click('ada', await saying('Take back'), 'Take back');
  expect(await told()).toContain('was declined');
});

test('more cards than one page holds are all listed, oldest first', async () => {
  const ids = Array.from({ length: PENDING_PAGE + 1 }, () => randomUUID());
  await rig.app.close();
  for (const id of ids) await request(id, aTurn({ requester: 'ben' }), aPush(), -1);
  expect((await pendingCardsOf('ben', rig.core.get(Context))).map(({ id }) => id)).toEqual(ids);
});
