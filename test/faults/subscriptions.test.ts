import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { FindTask, ResumeSubscription } from '#contracts';
import { Context } from '#eventing';
import { subscription } from '../../services/ledger/src/subscriptions/subscription.js';
import { fileSubscribedTasks } from '../../services/ledger/src/subscriptions/subscription.reactors.js';
import { keep } from '../../services/ledger/src/config/project-file.js';
import { startSubscriptions } from '../support/subscriptions.js';
import { until } from '../support/until.js';

let rig;
beforeAll(async () => (rig = await startSubscriptions()));
afterAll(() => rig?.stop());

const openIssue = async (title) => `Issue #${(await rig.github('/issues', { title })).number}`;

test('an event makes one task and one turn, across a restart and checks that overlap', async () => {
  await openIssue('Till: there before');
  const id = await rig.subscribe('github-issues', { query: 'till' });
  const first = await openIssue('Till: first');
  await Promise.all([rig.order(id, 'check'), rig.order(id, 'check')]);
  await rig.restartCore();
  await rig.order(id, 'check');
  const second = await openIssue('Till: second');
  await rig.order(id, 'check');

  const turns = [await rig.playCoordinator(), await rig.playCoordinator()];
  expect(turns.map(({ task }) => task.title)).toEqual([first, second]);
  expect((await rig.tasks()).map(({ title }) => title)).toEqual([second, first]);

  // As after a crash before the event was acknowledged.
  const { id: taskId } = turns[0].task;
  const stepsOf = async () => (await rig.send(new FindTask({ id: taskId }))).openSteps;
  await until('its step to end', async () => !(await stepsOf()).length);
  const context = rig.core.get(Context);
  const text = await keep('shop', JSON.stringify({ title: first, headline: '', detail: '' }), context);
  const data = { taskId, text, projectId: 'shop', member: 'ada' };
  const again = { type: 'subscription.fired', id: 'again', streamId: id, correlationId: 'again', actor: 'test', data };
  await fileSubscribedTasks.useValue.react(again, context);
  expect(await stepsOf()).toEqual([]);

  const third = await openIssue('Till: third');
  await rig.order(id, 'check');
  expect((await rig.playCoordinator()).task).toMatchObject({ title: third, number: 3 });
  expect(await rig.find(id)).toMatchObject({ tasks: 3 });
});

test('a check that is due is made with nobody asking, as after a crash in the middle of Resume', async () => {
  const id = await rig.subscribe('ci', { branch: 'main' });
  await rig.order(id, 'pause');
  const now = new Date().toISOString();
  await rig.core.get(Context).store.run(subscription, new ResumeSubscription(id, { by: 'ada', now }));
  await until('the timer to check', async () => (await rig.find(id)).nextAt > now);
  expect(await rig.find(id)).toMatchObject({ failures: 0 });
});
