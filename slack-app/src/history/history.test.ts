import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AnswerApproval, BeginLanding, CreateProject, CreateWorkspace, EndLanding, FileTask } from '#contracts';
import { LinkPullRequest, MarkTaskDone, OpenPullRequest, ReadPullReceipt, ReadTaskHistory } from '#contracts';
import { NoticeBranchMoved, RequestApproval, Retitle, SettleApproval, SignIn } from '#contracts';
import { EventingAdmin, Texts } from '#eventing';
import { historyOf } from '../../../services/cli/src/commands/history.js';
import { GitHubModule } from '../../../services/github/src/index.js';
import { aPush, aTurn } from '../../../test/support/examples.js';
import { buttonLabels, contentOf } from '../../../test/support/playground.js';
import { runServices } from '../../../test/support/services.js';
import { startSlackApp } from '../../../test/support/slack-app.js';
import { spend } from '../../../test/support/spend.js';

const repo = 'acme/shop';
const LATER = '2100-01-01T00:00:00.000Z';
let rig, slack, github, task;
const send = (message) => rig.core.send(message);
const file = (projectId, taskId, requester = 'ada') =>
  send(new FileTask({ projectId, taskId, requester, title: `In ${taskId}`, detail: 'Words', conversationId: 'c' }));

/** The test plays the gateway, which carries out an approved card and says what came of it. */
async function approved(id, turn, action, carryOut) {
  await send(new RequestApproval(id, { turn, action, parkAt: LATER, expiresAt: LATER }));
  await send(new AnswerApproval(id, { verdict: 'granted', by: turn.requester }));
  const done = await carryOut();
  await send(new SettleApproval(id, { succeeded: true, summary: 'Done.', url: done?.url }));
  return done;
}

async function push(id, turn, branch, { from, taskId } = {}) {
  const { sha } = await slack.github.commit('ada', branch, `${id}.txt`, id);
  const refs = [{ ref: `refs/heads/${branch}`, from, to: sha, rewritesHistory: false, taskId }];
  await approved(id, turn, aPush({ refs, commits: [{ sha, subject: 'A commit' }] }), async () => {
    if (!taskId) return;
    await send(new BeginLanding(taskId, { approvalId: id }));
    await send(new EndLanding(taskId, { approvalId: id, landed: true, sha }));
  });
  return sha;
}

function openPull(id, turn, head, sha, taskId?) {
  const draft = { repo, head, base: 'main', title: 'A footer' };
  return approved(id, turn, { kind: 'pull-request', ...draft, sha, body: 'shop.body', taskId }, async () => {
    const pull = await send(new OpenPullRequest({ ...draft, body: '' }));
    if (taskId) await send(new LinkPullRequest(taskId, pull));
    return pull;
  });
}

const commentsOnceSaying = (number, words) =>
  slack.github.waitForIssue(number, ({ comments }) => comments.some(({ body }) => body.includes(words)) && comments);

async function answerTo(user, channel, text) {
  const earlier = new Set((await slack.messages(channel)).map(({ ts }) => ts));
  const { ts } = await slack.say(user, channel, text);
  return slack.waitForMessage(
    channel,
    (one) => !earlier.has(one.ts) && one.ts !== ts && (one.thread_ts === ts || one.ephemeral_to === user),
  );
}

beforeAll(async () => {
  rig = await startSlackApp();
  ({ slack } = rig);
  github = await runServices(rig.servers, { github: GitHubModule }, rig.environment.github);
  await send(new SignIn('ada', { github: { login: 'ada', id: 1001 } }));
  task = await file('shop', 'first');
});

afterAll(async () => {
  await github?.close();
  await rig?.stop();
});

test("a task's pull request keeps one receipt, though GitHub's answer is lost", async () => {
  const turn = aTurn({
    agent: { kind: 'coordinator', projectId: 'shop' },
    audience: { kind: 'task', taskId: 'first' },
  });
  await spend(send, turn, 1200, 34);
  const sha = await push('push', turn, task.branch, { taskId: 'first' });
  await slack.post('/github/faults', { fault: 'drop', method: 'POST', path: '/comments' });
  const { number } = await openPull('pull', turn, task.branch, sha, 'first');
  await commentsOnceSaying(number, 'Opening this pull request was approved by `ada`');

  const outside = await slack.github.commit('ben', task.branch, 'other.txt', 'other');
  await send(new NoticeBranchMoved({ repo, branch: task.branch }));
  await commentsOnceSaying(number, `${outside.sha}: **pushed from outside`);
  await send(new MarkTaskDone({ taskId: 'first', by: 'ben' }));
  const comments = await commentsOnceSaying(number, '**Marked done by hand** by `ben`');
  expect(comments).toHaveLength(1);
  expect(comments[0].body).toContain(`${sha} (1 commit): approved by \`ada\``);
  expect(comments[0].body).toContain('1,234 tokens');
});

test("a bot's pull request gets one too, which follows later pushes and holds nothing of Slack", async () => {
  await send(new SignIn('ben', { github: { login: 'octo', id: 77 } }));
  const audience = { kind: 'thread', ...(await slack.say('ben', 'dm-ben', 'help')) };
  const agent = { kind: 'bot', botId: 'chief-ben' };
  const [first, second] = [1, 2].map(() => aTurn({ requester: 'ben', agent, audience }));
  await spend(send, first, 500);
  await spend(send, second, 70);
  const from = await push('bot-push', first, 'own');
  const { number } = await openPull('bot-pull', first, 'own', from);
  await commentsOnceSaying(number, '500 tokens');
  const comments = await commentsOnceSaying(number, await push('bot-again', second, 'own', { from }));
  expect(comments).toHaveLength(1);
  expect(comments[0].body).toMatch(/Asked for by `octo`[^]*570 tokens/);
  expect(comments[0].body).not.toMatch(/slack|\bben\b|outside Adjutant/i);
});

test('the receipts and the history are the same after a purge of the texts and a rebuild', async () => {
  const read = async () => [
    await send(new ReadPullReceipt({ taskId: 'first' })),
    await send(new ReadPullReceipt({ cardId: 'bot-pull' })),
  ];
  const [receipts, { json }] = [await read(), await historyOf('first', { send })];
  expect(receipts.map(({ receipt }) => receipt.moves.length)).toEqual([2, 2]);
  await rig.core.get(Texts).purge('shop');
  await rig.core.get(EventingAdmin).rebuild();
  expect(await read()).toEqual(receipts);
  expect((await historyOf('first', { send })).json.entries.slice(0, json.entries.length)).toEqual(json.entries);
});

test('`why` answers members, asks which project, and keeps a project out of other channels', async () => {
  expect(contentOf(await answerTo('ben', 'dm-ben', 'Why #1?'))).toContain('ben pressed Mark done');
  await file('attic', 'second');
  expect((await answerTo('ben', 'dm-ben', 'why #1')).text).toContain('`why attic#1` or `why shop#1`');
  expect((await answerTo('ben', 'dm-ben', 'why #9')).text).toContain('None of your projects has a task #9');

  const own = await answerTo('ben', 'shop', '<@adjutant> why #1');
  expect([own.ephemeral_to, contentOf(own)]).toEqual([undefined, expect.stringContaining('shop#1: In first')]);
  const other = await answerTo('ben', 'shop', '<@adjutant> why ATTIC#1');
  expect([other.ephemeral_to, contentOf(other)]).toEqual(['ben', expect.stringContaining('attic#1: In second')]);

  await send(new CreateWorkspace('solo', { name: 'solo', owner: 'ada' }));
  await send(new CreateProject('diary', { workspaceId: 'solo', name: 'diary', repo: 'ada/diary', createdBy: 'ada' }));
  await file('diary', 'third');
  expect((await answerTo('ben', 'dm-ben', 'why diary#1')).text).toContain('You have no project of that name');
});

test('a long history has pages in Slack, which only members can turn, and is whole on the command line', async () => {
  for (let round = 1; round <= 62; round++) await send(new Retitle('third', { title: `Title ${round}` }));
  const card = await answerTo('ada', 'dm-ada', 'why diary#1');
  expect(buttonLabels(card)).toEqual(['Later', 'Latest']);
  await slack.click('ada', card, 'Latest');
  expect(JSON.stringify(await slack.waitForView('ada', 'modal'))).toMatch(/Title 62.*Steps 61 to 63 of 63/);
  await slack.click('ben', card, 'Later');
  await slack.waitForMessage('dm-ada', ({ ephemeral_to, text }) => ephemeral_to === 'ben' && /no such task/.test(text));

  const inShortAnswers = (query) =>
    send(query instanceof ReadTaskHistory ? new ReadTaskHistory({ ...query.data, take: 25 }) : query);
  const { json, lines } = await historyOf('ada/diary#1', { send: inShortAnswers });
  expect(json.entries.map(({ number }) => number)).toEqual(Array.from({ length: 63 }, (_, index) => index + 1));
  expect(lines[0]).toBe('diary#1: Title 62');
});

test.each([
  ['#1', 'name one of shop#1, attic#1, diary#1'],
  ['2', 'No project has a task #2'],
  ['shed#1', 'No project named shed has a task #1'],
  ['nothing', 'No task has the id "nothing"'],
])('the command line explains %s', (wanted, words) => expect(historyOf(wanted, { send })).rejects.toThrow(words));
