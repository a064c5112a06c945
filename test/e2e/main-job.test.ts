import { afterAll, beforeAll, expect, jest, test } from '@jest/globals';
import { sizeOf } from '../support/desktop.js';
import { bytesOf } from '../support/files.js';
import { startInstance } from '../support/instance.js';
import { branchOn, exportOf, FOOTER_REQUEST, isTaskCard, ThreadView } from '../support/job.js';
import { buttonLabels, contentOf, PlaygroundClient } from '../support/playground.js';
import { untilQuiet } from '../support/quiet.js';

/** The verifier starts a desktop and Chromium, which is slow on a busy machine. */
const VERIFY_MS = 300_000;
jest.setTimeout(2 * VERIFY_MS);

// The product as `npm start` runs it, with nothing set.
let instance, playground;
beforeAll(async () => {
  instance = await startInstance({ env: { ADJUTANT_PLAYGROUND_VERIFY: undefined } });
  playground = new PlaygroundClient(instance.playgroundUrl);
});
afterAll(() => instance?.remove());

const pushesTo = async (branch) =>
  (await playground.get('/github/log')).pushes.filter((push) => JSON.stringify(push).includes(branch));
const taskOn = async (branch) => (await exportOf(instance)).tasks.find((task) => task.branch === branch);

test('a request becomes a draft pull request, verified at its head, and every step happens once', async () => {
  await playground.nextDelivery({ twice: true });
  const thread = await ThreadView.start(instance, FOOTER_REQUEST);
  await playground.waitForMessage('dm-ada', ({ ts, reactions }) => ts === thread.ts && reactions?.length);

  const push = await thread.nextCard();
  const branch = branchOn(push);
  for (const shown of ['Add a footer to the home page', 'public/index.html', 'test/footer.test.js']) {
    expect(contentOf(push)).toContain(shown);
  }

  await playground.click('ben', push, 'Approve');
  await playground.waitForMessage('dm-ada', ({ ephemeral_to }) => ephemeral_to === 'ben');
  expect(buttonLabels((await thread.replies()).find(({ ts }) => ts === push.ts))).toEqual([
    'Approve',
    'Approve for this task',
    'Decline',
    'Decline with reason…',
  ]);
  expect(Object.keys((await playground.repo()).branches)).toEqual(['main']);

  await Promise.allSettled([playground.click('ada', push, 'Approve'), playground.click('ada', push, 'Approve')]);
  const pullCard = await thread.nextCard();
  const { branches, pulls } = await playground.repo();
  expect(contentOf(push)).toContain(branches[branch].slice(0, 7));
  expect(pulls).toEqual([]);

  await playground.click('ada', pullCard, 'Approve');
  const isDone = (message) => isTaskCard(message) && message.text.includes('Done');
  await new PlaygroundClient(instance.playgroundUrl, VERIFY_MS).waitForMessage('dm-ada', isDone);
  await thread.waitForText('the verifier passed its head');
  await untilQuiet(instance);

  const sha = branches[branch];
  expect((await playground.repo()).pulls).toMatchObject([{ draft: true, head: branch, sha, title: 'Add a footer' }]);
  expect((await playground.get('/github/repos/acme/shop/pulls/2')).diff).toContain('+  <footer>');
  expect(await pushesTo(branch)).toHaveLength(1);
  expect(await exportOf(instance)).toMatchObject({
    tasks: [
      {
        number: 1,
        status: 'done',
        verdict: { result: 'pass', sha },
        jobs: [
          { kind: 'engineer', status: 'finished' },
          { kind: 'verifier', status: 'finished', sha },
        ],
      },
    ],
    handoffs: [{ requester: 'ada', taskNumber: 1 }],
    approvals: [
      { kind: 'push', status: 'granted' },
      { kind: 'pull-request', status: 'granted' },
    ],
  });
  const [screenshot] = (await thread.waitFor(({ files }) => files?.length)).files;
  expect(sizeOf(await bytesOf(playground, screenshot))).toEqual([1280, 800]);
  const replies = await thread.replies();
  expect(replies.filter(({ files }) => files?.length)).toHaveLength(1);
  expect(replies.filter(({ text }) => text.startsWith('Report on task'))).toHaveLength(1);
  expect(replies.filter(isTaskCard)).toHaveLength(1);
  expect(replies.filter(({ text }) => text.includes('I handed it to'))).toHaveLength(1);
});

test('its pull request has a receipt, and its history leads back to the request', async () => {
  const { comments } = await playground.github.waitForIssue(2, (pull) =>
    pull.comments.some(({ body }) => body.includes('Receipt: done')) ? pull : undefined,
  );
  const { sha } = await playground.github.pull(2);
  expect(comments).toHaveLength(1);
  expect(comments[0].body).toMatch(new RegExp(`${sha} .*approved by \`ada\`[^]*${sha} passed on .*Current`));

  const { entries } = JSON.parse(await instance.cli('history', 'shop#1', '--json'));
  const chain = [entries.find(({ type }) => type === 'task.verdict-reported')];
  while (chain[0].cause) chain.unshift(entries[chain[0].cause - 1]);
  expect(chain[0].text).toMatch(/wrote to their bot in Slack$/);
  expect(chain.filter(({ type }) => type === 'task.job-added')).toHaveLength(2);
});

test('a declined push leaves nothing on GitHub, and the task asks what to do', async () => {
  const before = await playground.repo();
  const thread = await ThreadView.start(instance, '<@adjutant> add a footer', 'shop', 'ben');
  const push = await thread.answerNextCard('Decline');
  await thread.waitForStage('Needs your input');
  await thread.waitForText('needs your input.');

  expect(await playground.repo()).toEqual(before);
  expect(await pushesTo(branchOn(push))).toEqual([]);
  expect(await taskOn(branchOn(push))).toMatchObject({ status: 'needs_input', requester: 'ben' });
});

test('a comment on an issue plays the whole job, with its cards in the channel', async () => {
  // With no devUrl, which also spares a second desktop.
  const file = { path: 'adjutant.project.yaml', content: 'commands: { setup: node scripts/setup.js }' };
  await playground.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch: 'main', ...file });
  const earlier = new Set((await playground.messages('shop')).map(({ ts }) => ts));
  await playground.comment('ada', 1, '@adjutant add a footer');
  const card = await playground.waitForMessage('shop', (message) => isTaskCard(message) && !earlier.has(message.ts));
  const thread = new ThreadView(instance, 'shop', card.ts);
  const push = await thread.answerNextCard();
  await thread.answerNextCard();
  await thread.waitForText('the verifier passed its head');

  await thread.waitFor(({ text }) => /^Report on task .* tests only$/.test(text));
  expect(await taskOn(branchOn(push))).toMatchObject({ status: 'done' });
  const comments = await playground.waitForRepo(({ issues }) => {
    const { comments } = issues.find(({ number }) => number === 1);
    return comments.some(({ body }) => body.includes('Done')) && comments;
  });
  expect(comments).toHaveLength(2);
});

test('any other request is told that the model is scripted, and a guest that they are not signed in', async () => {
  await (await ThreadView.start(instance, 'What is the weather?')).waitForText('ADJUTANT_MODEL_URL');
  await (await ThreadView.start(instance, 'Hello', 'dm-gus', 'gus')).waitForText('your account is a guest');
});

test('a rebuild gives the same export, and posts and pushes nothing', async () => {
  const outside = async () => ({
    messages: await Promise.all(['dm-ada', 'shop'].map((channel) => playground.messages(channel))),
    github: await playground.get('/github/log'),
  });
  await untilQuiet(instance);
  const [exported, before] = [await instance.cli('export', '--json'), await outside()];
  expect(JSON.parse(exported).tasks).toHaveLength(3);

  await instance.cli('rebuild');
  expect(await instance.cli('export', '--json')).toBe(exported);
  // A whole turn afterwards gives anything that the rebuild set off time to show.
  await (await ThreadView.start(instance, 'Hello', 'dm-ben', 'ben')).waitForText('scripted');
  await untilQuiet(instance);
  expect(await outside()).toEqual(before);
  expect(JSON.parse(await instance.cli('status', '--json'))).toMatchObject({ lag: 0, parked: 0 });
});
