import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AddSubscription, FindTask, ResumeSubscription } from '#contracts';
import { Context } from '#eventing';
import { subscription } from '../../services/ledger/src/subscriptions/subscription.js';
import { fileSubscribedTasks } from '../../services/ledger/src/subscriptions/subscription.reactors.js';
import { keep } from '../../services/ledger/src/config/project-file.js';
import { LedgerModule } from '../../services/ledger/src/index.js';
import { startMcpMock } from '../support/mcp-mock.js';
import { runServices } from '../support/services.js';
import { startSubscriptions } from '../support/subscriptions.js';
import { until } from '../support/until.js';

let rig, slow, gate;
beforeAll(async () => {
  const run = async () => {
    await gate;
    return JSON.stringify({ total_count: 0 });
  };
  slow = await startMcpMock({ tools: [{ name: 'search_issues', readOnly: true, run }] });
  rig = await startSubscriptions(() => ({ slow: slow.url }));
});
afterAll(async () => {
  await rig?.stop();
  slow?.stop();
});

/** The slow server answers nothing until the result is called. */
function holdAnswers() {
  let release;
  gate = new Promise((resolve) => (release = resolve));
  slow.calls.length = 0;
  return release;
}

/** Gives a function that says whether the timer has checked it since. */
async function makeDue(id) {
  await rig.order(id, 'pause');
  const now = new Date().toISOString();
  await rig.core.get(Context).store.run(subscription, new ResumeSubscription(id, { by: 'ada', now }));
  return async () => (await rig.find(id)).nextAt > now;
}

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

test('a check that is due is made with nobody asking, and does not wait for a slow one', async () => {
  const stuck = await rig.subscribe('github-issues', { connector: 'slow', query: 'stuck' });
  const quick = await rig.subscribe('ci', { branch: 'main' });
  const release = holdAnswers();
  const stuckIsChecked = await makeDue(stuck);
  await until('the slow call', () => slow.calls.length);
  await until('the quick check', await makeDue(quick));
  expect([await stuckIsChecked(), slow.calls.length]).toEqual([false, 1]);
  release();
  await until('the slow check', stuckIsChecked);
  expect([await rig.find(quick), await rig.find(stuck)]).toMatchObject([{ failures: 0 }, { failures: 0 }]);
});

test('of two processes that add the same subscription at once, one is refused', async () => {
  const second = await runServices(rig.servers, { ledger: LedgerModule }, {}, { passive: true });
  try {
    const release = holdAnswers();
    const asked = { projectId: 'shop', by: 'ada', kind: 'github-issues', fields: { connector: 'slow', query: 'twin' } };
    const outcomes = [rig, second].map(({ send }, index) =>
      send(new AddSubscription({ ...asked, subscriptionId: `twin-${index}` })).then(
        () => 'added',
        ({ code }) => code,
      ),
    );
    // A slow request is sent again, perhaps to the other process, which then reads too.
    await until('both to read the source', () => slow.calls.length >= 2);
    release();
    expect((await Promise.all(outcomes)).sort()).toEqual(['added', 'duplicate']);
  } finally {
    await second.close();
  }
});
