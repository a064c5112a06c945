import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startInstance } from '../support/instance.js';
import { exportOf, FOOTER_REQUEST, ThreadView } from '../support/job.js';
import { playScript, startModel } from '../support/model.js';
import { contentOf, PlaygroundClient } from '../support/playground.js';

let instance, model, playground;
beforeAll(async () => {
  model = await startModel();
  instance = await startInstance({ env: { ...model.env, ADJUTANT_TURNS_AT_ONCE: '1' } });
  playground = new PlaygroundClient(instance.playgroundUrl);
});
afterAll(async () => {
  await instance?.remove();
  await model?.stop();
});

const isEngineers = ({ tools }) => tools.includes('create_pull_request') && !tools.includes('send_to_project');

async function setWorkspaceCap(workspace) {
  await playground.openHomeTab('ada', 'Settings');
  await playground.clickInView('ada', 'home', 'Set caps');
  await playground.waitForView('ada', 'modal');
  await playground.submitModal('ada', { workspace });
}

test('a job that meets a cap midway pauses, outlives a crash, and finishes once the cap is raised', async () => {
  model.script = async (request) => {
    if (isEngineers(request) && !request.results.length) {
      model.script = playScript;
      await setWorkspaceCap('1k');
    }
    return playScript(request);
  };
  const thread = await ThreadView.start(instance, FOOTER_REQUEST);
  await thread.waitForText('The engineer is paused at a daily cap.');
  await thread.waitForText('<@ada> has a card to raise it');
  const card = await playground.waitForButton('dm-ada', 'Choose a number');

  await instance.killAndAwaitRestart('services');
  const { turns } = JSON.parse(await instance.cli('status', '--json'));
  expect(turns).toMatchObject({ limit: 1, running: 0, waiting: 0 });
  expect(turns.paused).toBeGreaterThan(0);
  expect(model.requests.filter(isEngineers)).toHaveLength(1);

  await playground.click('ada', card, 'Choose a number');
  await playground.waitForView('ada', 'modal');
  await playground.submitModal('ada', { limit: '50m' });
  await thread.answerNextCard();
  await thread.answerNextCard();
  await thread.waitForText('the verifier passed its head');
  expect(contentOf(await thread.waitForStage('Done'))).toMatch(/[\d,]+ tokens in \d+ model calls/);

  // The session kept the work from before the pause, so the script did not begin again.
  expect(model.requests.filter(isEngineers)[1].results).toHaveLength(1);
  const { tasks, usage } = await exportOf(instance);
  expect(tasks).toMatchObject([{ status: 'done' }]);
  const steps = model.requests.filter(({ prompt, results }) => /on task #1 ended/.test(prompt) && !results.length);
  expect(steps).toHaveLength(2);
  expect(usage.reduce((sum, { calls }) => sum + calls, 0)).toBe(model.requests.length);
  expect(usage.filter(({ estimatedCalls, input, output }) => estimatedCalls || !input || !output)).toEqual([]);
  expect(usage[0]).toMatchObject({ personId: 'ada', payer: { kind: 'provider' }, model: 'scripted' });
});
