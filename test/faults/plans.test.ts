import { expect, test } from '@jest/globals';
import { exportOf, isTaskCard, ThreadView } from '../support/job.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { useScripted } from '../support/scripted.js';

const rig = useScripted();

const tasks = async () => (await exportOf(rig.instance)).tasks.sort((a, b) => a.number - b.number);
const seenTasks = new Set();

const approve = (card) => rig.playground.click('ada', card, 'Approve');

/** The thread of the next task that is filed for this step. */
async function threadOfStep(id) {
  const card = await rig.playground.waitForMessage(
    'shop',
    (one) => isTaskCard(one) && contentOf(one).includes(`Plan 1, step \`${id}\``) && !seenTasks.has(one.ts),
  );
  seenTasks.add(card.ts);
  return new ThreadView(rig.instance, 'shop', card.ts);
}

/** Approves its push and its pull request. */
async function seeThrough(thread) {
  await approve(await thread.nextCard());
  await approve(await thread.nextCard());
  await thread.waitForText('is done.');
}

test('a diamond with an amendment, a checkpoint and a kill -9 ends in verified, stacked pull requests', async () => {
  const { instance, playground, model } = rig;
  const plan = await rig.ask('<@adjutant> plan a checkout page', 'shop');
  const cardThat = (begins) =>
    plan.waitFor((one) => one.text.includes(begins) && buttonLabels(one).includes('Approve'));

  const draft = await cardThat('Plan 1: A checkout page');
  await plan.waitForText('Nothing runs until you approve it');
  expect(await tasks()).toEqual([]);
  // A double click. Its second half may find the button gone.
  await Promise.any([1, 2].map(() => approve(draft)));
  await seeThrough(await threadOfStep('cart'));

  // Side by side: one waits in git for its push, and the other finds that it cannot be done as written.
  const [payment, firstShipping] = [await threadOfStep('payment'), await threadOfStep('shipping')];
  const [push, amendment] = [await payment.nextCard(), await cardThat('Amendment to Plan 1')];
  expect(contentOf(amendment)).toContain('Add shipping rates');
  await playground.waitForMessage('shop', (one) => contentOf(one).includes('waits for a decision on its amendment'));

  await instance.killAndAwaitRestart('services');
  await playground.waitForApp();
  await approve(push);
  await approve(await payment.nextCard());
  await payment.waitForText('is done.');
  expect(await tasks()).toHaveLength(3);

  await approve(amendment);
  await firstShipping.waitForText('was abandoned, because its step was changed');
  await seeThrough(await threadOfStep('rates'));
  await seeThrough(await threadOfStep('shipping'));

  const checkpoint = await cardThat('Checkpoint in Plan 1');
  expect(await tasks()).toHaveLength(5);
  await playground.openModal('ada', checkpoint, 'Approve');
  await playground.sendModal('ada', { 'field-button': 'Place order' });
  await seeThrough(await threadOfStep('page'));
  await plan.waitForText('Plan 1 is done');

  const all = await tasks();
  const done = all.filter(({ status }) => status === 'done');
  expect([all.length, done.length]).toEqual([6, 5]);
  const { pulls } = await playground.repo();
  const titleOn = (branch) => done.find((task) => task.branch === branch)?.title ?? branch;
  expect(Object.fromEntries(pulls.map(({ head, base }) => [titleOn(head), titleOn(base)]))).toEqual({
    'Add up the cart': 'main',
    'Offer ways to pay': 'Add up the cart',
    'Add shipping rates': 'Add up the cart',
    'Price the shipping': 'Add shipping rates',
    'Build the page': 'Offer ways to pay',
  });
  for (const { branch, jobs, verdict, verdictIsStale } of done) {
    const [pull, ...others] = pulls.filter(({ head }) => head === branch);
    expect({ others, draft: pull.draft, verdict, verdictIsStale, jobs }).toMatchObject({
      ...{ others: [], draft: true, verdict: { result: 'pass', sha: pull.sha }, verdictIsStale: false },
      jobs: [{ kind: 'engineer' }, { kind: 'verifier' }],
    });
  }

  // The page's test imports both sides of the diamond, so its pass shows that its branch holds them.
  const brief = model.requests.find(({ prompt }) => prompt.includes('Task #6: Build the page')).prompt;
  expect(brief).toContain('What the button says: Place order');
  expect(brief).toContain('I added `steps/shipping.js`');
  expect(model.requests.flatMap(({ results }) => results).join()).toContain('Published checkout.html (html)');
  const cards = (await plan.replies()).filter(({ text }) => /^(Amendment to |Checkpoint in )?Plan 1:/.test(text));
  expect(cards).toHaveLength(3);
}, 900_000);
