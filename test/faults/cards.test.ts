import { expect, test } from '@jest/globals';
import { branchOn, FOOTER_REQUEST } from '../support/job.js';
import { untilQuiet } from '../support/quiet.js';
import { useScripted } from '../support/scripted.js';

const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

test('a question outlasts a restart of everything, and its answer resumes the bot', async () => {
  const thread = await rig.ask('Ask me a question');
  const card = await thread.waitForText('Which size');
  // The card may show before its turn has parked.
  await untilQuiet(rig.instance);
  await rig.instance.stop();
  await rig.instance.start();
  await rig.playground.waitForApp();
  await rig.playground.click('ada', card, 'Large');
  expect((await thread.waitForText('This is what I was told')).text).toContain('"answer":"Large"');
});

test('a push approved just before the services are killed lands once, and its card says so', async () => {
  const thread = await rig.ask(FOOTER_REQUEST);
  const card = await thread.answerNextCard();
  await rig.instance.killAndAwaitRestart('services');
  await thread.waitFor(({ ts, text }) => ts === card.ts && text.includes('Pushed'));
  const { pushes } = await rig.playground.get('/github/log');
  expect(pushes.filter(({ ref }) => ref === `refs/heads/${branchOn(card)}`)).toHaveLength(1);
});
