import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startInstance } from '../support/instance.js';
import { branchOn, exportOf, FOOTER_REQUEST, isTaskCard, ThreadView } from '../support/job.js';
import { playScript, startModel } from '../support/model.js';
import { buttonLabels, contentOf, PlaygroundClient } from '../support/playground.js';
import { until } from '../support/until.js';

function script(request) {
  const { prompt } = request;
  if (prompt.includes('think for ever')) return { partial: 'Thinking' };
  if (prompt.includes('say hello')) return { text: 'Hello.' };
  return playScript(request);
}

// Every card parks its turn at once.
let instance, model, playground;
beforeAll(async () => {
  model = await startModel(script);
  instance = await startInstance({ env: { ...model.env, ADJUTANT_HOLD_SECONDS: '0' } });
  playground = new PlaygroundClient(instance.playgroundUrl);
});
afterAll(async () => {
  await instance?.remove();
  await model?.stop();
});

const inShop = (user, text) => ThreadView.start(instance, `<@adjutant> ${text}`, 'shop', user);
const askedOf = (words) => model.requests.find(({ prompt }) => prompt.includes(words));

async function press(view, label) {
  const labels = async () => buttonLabels((await playground.views('ada'))[view] ?? {});
  await playground.waitFor(`the button "${label}"`, labels, (shown) => shown.includes(label));
  await playground.clickInView('ada', view, label);
}

test("removal ends a member's turns and job, and another member carries their task on", async () => {
  const bens = await ThreadView.start(instance, FOOTER_REQUEST, 'dm-ben', 'ben');
  const card = await bens.nextCard();
  await bens.waitForText('An engineer is on task #1');
  const running = await inShop('ben', 'think for ever');
  const request = await until('the model to be asked', () => askedOf('think for ever'));
  const queued = await inShop('ben', 'this one waits');
  await playground.waitForCall('reactions.add', ({ args }) => args.timestamp === queued.ts && args.name !== 'eyes');
  const adas = await inShop('ada', 'say hello');
  await until('the job to park', async () => (await exportOf(instance)).tasks[0].jobs[0].status === 'waiting');

  await playground.openHomeTab('ada', 'Settings');
  await press('home', 'Members');
  await press('modal', 'Remove');

  await request.closed;
  for (const thread of [running, queued]) await thread.waitForText('no longer a member of this project');
  await adas.waitForText('Hello.');
  await bens.waitFor((message) => message.ts === card.ts && /withdrawn/i.test(contentOf(message)));
  await bens.waitForText('has changed hands');
  await playground.waitForMessage(
    'shop',
    (one) => isTaskCard(one) && contentOf(one).includes('Any member can ask the coordinator to carry it on'),
  );
  expect((await exportOf(instance)).tasks).toMatchObject([{ status: 'needs_input', jobs: [{ status: 'stopped' }] }]);
  expect(askedOf('this one waits')).toBeUndefined();
  expect((await playground.repo()).branches).not.toHaveProperty([branchOn(card)]);

  await (await ThreadView.start(instance, 'say hello', 'dm-ben', 'ben')).waitForText('Hello.');
  const lastSeen = await bens.replies();
  const carried = await inShop('ada', 'carry on task 1');
  await carried.answerNextCard();
  await carried.answerNextCard();
  await carried.waitForStage('Done');
  await carried.waitForText('<@ada> Task #1 (Add a footer) is done');
  expect(await bens.replies()).toEqual(lastSeen);
});
