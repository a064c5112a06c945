import { expect, test } from '@jest/globals';
import { exportOf } from '../support/job.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { useScripted } from '../support/scripted.js';

const rig = useScripted();

const cardIn = (thread, plan, words = '') =>
  thread.waitFor(
    (one) =>
      one.text.startsWith(`Plan ${plan}: `) && buttonLabels(one).includes('Approve') && contentOf(one).includes(words),
  );

test('feedback on a card reaches the coordinator, which revises the draft and starts nothing', async () => {
  const thread = await rig.ask('<@adjutant> plan a 200-step migration', 'shop');
  await thread.waitForText('I drafted plan 1. Nothing runs');
  await rig.playground.openModal('ada', await cardIn(thread, 1, '200 steps'), 'Give feedback');
  await rig.playground.sendModal('ada', { note: 'Drop this.', step: 'check-toys-1' });
  await thread.waitForText('I revised plan 1 by its notes.');
  await cardIn(thread, 1, '199 steps');

  await rig.playground.openModal('ada', await cardIn(thread, 1), 'Give feedback');
  await rig.playground.sendModal('ada', { note: 'Keep the prices.', step: 'copy-toys-1' });
  await rig.playground.waitFor('a second revision', thread.replies, (replies) =>
    replies.filter((one) => !one.streaming && one.text.includes('I revised plan 1')).at(1),
  );
  const [step] = await rig.makeCalls([{ tool: 'read_plan', input: { plan: 1, step: 'copy-toys-1' } }], async (text) => {
    await thread.say(`<@adjutant> ${text}`);
    return thread;
  });
  expect(step).toContain('Copy the toys.\\nAsked for in review: Keep the prices.');
  expect((await exportOf(rig.instance)).tasks).toEqual([]);
});

test("a bot's handoff becomes a plan in the bot's thread, and comes back when that is discarded", async () => {
  const thread = await rig.ask('Hand the shop project this: plan twelve translations');
  const card = await cardIn(thread, 2, 'Translate into Czech');
  await thread.waitForText('I drafted plan 2.');
  await rig.playground.click('ada', card, 'Discard');
  await thread.waitForText('Its plan is discarded. How should the task go on?');
});
