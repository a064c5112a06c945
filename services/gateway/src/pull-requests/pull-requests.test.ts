import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { FindRunningTurn, laneOf, RegisterPerson } from '#contracts';
import { Context } from '#eventing';
import { startGitGateway } from '../../../../test/support/git-gateway.js';
import { createPullRequest } from './index.js';

let world;
beforeAll(async () => (world = await startGitGateway()));
afterAll(() => world?.stop());

const repo = 'acme/shop';
const ask = (turn, input = {}) =>
  createPullRequest.run(
    { title: 'Add a footer', body: 'It names the shop.', ...input },
    { ...world.get(Context), turn, callId: 'call' },
  );
const pullsFrom = async (head) => (await world.onGitHub()).pulls.filter((pull) => pull.head === head);

async function askAndAnswer(turn, input, verdict, meanwhile) {
  const asking = ask(turn, input);
  const card = await world.pendingCard(turn);
  await meanwhile?.();
  await world.answer(card, verdict);
  return { text: await asking, card };
}

test("an engineer's pull request opens as a draft and is linked; asking again only says so", async () => {
  const { task, turn, reload } = await world.startJob();
  const sha = await world.commitOnGitHub(task.branch);
  const { text, card } = await askAndAnswer(turn);

  expect(card.action).toMatchObject({ repo, head: task.branch, base: 'main', sha, taskId: task.id });
  const { pullRequest } = await reload();
  expect(await pullsFrom(task.branch)).toMatchObject([
    { number: pullRequest.number, draft: true, title: 'Add a footer', body: 'It names the shop.', sha },
  ]);
  expect(text).toContain(pullRequest.url);
  expect((await world.closed(card)).result.url).toBe(pullRequest.url);
  expect(await ask(turn, { title: 'Another' })).toContain('is already open');
  expect(await world.cardsOf(turn)).toEqual([]);
});

test('a declined one opens nothing, and other words make another card', async () => {
  const turn = await world.startTurn();
  await world.commitOnGitHub('words');
  const first = await askAndAnswer(turn, { repo, head: 'words' }, 'denied');
  const second = await askAndAnswer(turn, { repo, head: 'words', body: '' }, 'denied');
  expect(first.text).toContain('was declined');
  expect(second.card.id).not.toBe(first.card.id);
  expect(await pullsFrom('words')).toEqual([]);
});

test('a head that moved while the card waited opens nothing', async () => {
  const move = () => world.commitOnGitHub('moving');
  await move();
  const { text } = await askAndAnswer(await world.startTurn(), { repo, head: 'moving' }, 'granted', move);
  expect(text).toContain('failed. moving moved on GitHub');
  expect(await pullsFrom('moving')).toEqual([]);
});

test('what cannot work is refused before any card', async () => {
  const [bot, { turn: engineer }] = [await world.startTurn(), await world.startJob()];
  await expect(ask(engineer)).rejects.toThrow('is not on GitHub. Push it first');
  await expect(ask(engineer, { head: 'main' })).rejects.toThrow("This job's pull request goes from");
  await expect(ask(engineer, { base: 'other' })).rejects.toThrow("This job's pull request goes from");
  await expect(ask(engineer, { repo: 'acme/ui' })).rejects.toThrow("only its task's repo");
  await expect(ask((await world.startJob('verifier')).turn)).rejects.toThrow('may only fetch');
  await expect(ask(await world.startTurn({ requester: 'gus' }), { repo, head: 'x' })).rejects.toThrow('no write');
  await expect(ask(bot, { repo })).rejects.toThrow('Give both repo and head');
  await world.commitOnGitHub('ahead');
  await expect(ask(bot, { repo, head: 'main', base: 'ahead' })).rejects.toThrow('has no commits that ahead lacks');
  await expect(ask(bot, { repo, head: 'ahead', base: 'gone' })).rejects.toThrow('has no branch gone');
  expect([...(await world.cardsOf(bot)), ...(await world.cardsOf(engineer))]).toEqual([]);
});

test('an unanswered card ends the turn, and opens once when approved later, though the answer is lost', async () => {
  await world.restart({ ADJUTANT_HOLD_SECONDS: '0.2' });
  const turn = await world.startTurn();
  await world.commitOnGitHub('later');
  expect(await ask(turn, { repo, head: 'later', body: '' })).toContain('held for approval');
  expect(await world.send(new FindRunningTurn({ laneId: laneOf(turn) }))).toBeUndefined();

  const card = await world.pendingCard(turn);
  await world.github.control('/faults', { fault: 'drop', method: 'POST', path: '/pulls' });
  await world.answer(card);
  expect(await world.closed(card)).toMatchObject({ closed: 'turn', result: { succeeded: true } });
  expect(await pullsFrom('later')).toHaveLength(1);
});

test('nothing of Slack is on the card or in the pull request, which closes no issue', async () => {
  await world.send(new RegisterPerson('U0GRACE', { name: 'Grace Hopper' }));
  const turn = await world.startTurn();
  await world.commitOnGitHub('clean');
  const body = 'See https://acme.slack.com/archives/C024BE91L/p1700000000000100 and fixes #1';
  const { card } = await askAndAnswer(turn, { repo, head: 'clean', title: 'For Grace Hopper', body });
  expect(card.action.title).toBe('For someone');
  expect((await world.closed(card)).result).toMatchObject({ succeeded: true });
  expect(await pullsFrom('clean')).toMatchObject([
    { title: 'For someone', body: 'See (link removed) and f\u200Bixes #1' },
  ]);
});
