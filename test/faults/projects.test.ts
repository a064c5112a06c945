import { expect, test } from '@jest/globals';
import { exportOf, FOOTER_REQUEST } from '../support/job.js';
import { deleteInSlack, leftOfShop } from '../support/projects.js';
import { untilQuiet } from '../support/quiet.js';
import { useScripted } from '../support/scripted.js';

const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

test('a deletion outlasts a crash, lands no approved push, and is undone by neither a rebuild nor the seed', async () => {
  const { instance, playground } = rig;
  const thread = await rig.ask(FOOTER_REQUEST);
  const card = await thread.nextCard();
  await (await rig.ask('pause')).waitForText('paused');
  await playground.click('ada', card, 'Approve');
  await thread.waitForText('waiting for an admin');

  await deleteInSlack(instance, 'shop');
  await instance.killAndAwaitRestart('services');
  await playground.waitForApp();
  await (await rig.ask('resume')).waitFor(() => true);
  await thread.waitForText('because its project was deleted');
  await untilQuiet(instance);
  await instance.until('the purge', async () => !(await leftOfShop(instance)).length);

  await instance.cli('rebuild');
  await (await rig.ask('project')).waitForText('You have no projects yet');
  expect(await exportOf(instance)).toMatchObject({ tasks: [], handoffs: [] });
  expect(await leftOfShop(instance)).toEqual([]);
  expect(Object.keys((await playground.repo()).branches)).toEqual(['main']);
  expect(JSON.parse(await instance.cli('status', '--json')).parked).toBe(0);
});
