import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startInstance } from '../support/instance.js';
import { branchOn, exportOf, ThreadView } from '../support/job.js';
import { playScript, startModel } from '../support/model.js';
import { buttonLabels, contentOf, PlaygroundClient } from '../support/playground.js';
import { bash } from '../support/scripted.js';
import { until } from '../support/until.js';

let instance, model, playground;
beforeAll(async () => {
  model = await startModel(script);
  instance = await startInstance({ env: { ...model.env, ADJUTANT_REMINDER_SECONDS: '2' } });
  playground = new PlaygroundClient(instance.playgroundUrl);
});
afterAll(async () => {
  await instance?.remove();
  await model?.stop();
});

/** These tests follow one task, in order, so after a failure the rest would only time out. */
let broken = false;
const next = (name, body) =>
  test(name, async () => {
    if (broken) throw new Error('An earlier step failed');
    broken = true;
    await body();
    broken = false;
  });

const FOR_TASK = 'Approve for this task';
const REVOKE = 'Revoke for this task';

let thread, branch, granting, takeStep;
/** The engineer waits for each step that a test gives it. */
function script(request) {
  if (request.prompt.includes('drop the task') && !request.results.length) {
    return { tool: 'update_task', input: { task: 1, status: 'abandoned' } };
  }
  const isEngineer = request.tools.includes('create_pull_request') && !request.tools.includes('send_to_project');
  return isEngineer ? new Promise((resolve) => (takeStep = resolve)) : playScript(request);
}

/** Gives the card that the step brings. */
async function engineer(step) {
  const take = await until('the engineer to ask for its next step', () => takeStep);
  takeStep = undefined;
  const before = new Set((await thread.replies()).map(({ ts }) => ts));
  take(step);
  return thread.waitFor(({ ts, text }) => !before.has(ts) && /^(Push to|Draft pull request in) acme/i.test(text));
}
const committing = (path) => `mkdir -p docs && echo $RANDOM >> ${path} && git add -A && git commit -qm "Edit ${path}"`;
const pushing = (change) =>
  engineer(bash(`git fetch -q; git reset -q --hard @{u} 2>/dev/null; ${change} && git push --force -u origin HEAD`));
const push = (path = 'README.md') => pushing(committing(path));

const says = (card, words) => thread.waitFor((now) => now.ts === card.ts && contentOf(now).includes(words) && now);
const head = async () => (await playground.repo()).branches[branch];
const click = (card, label, user = 'ada') => playground.click(user, card, label);
const refusal = (words) =>
  playground.waitForMessage('shop', ({ ephemeral_to, text }) => ephemeral_to === 'ben' && text.includes(words));

async function press(user, view, label) {
  const labels = async () => buttonLabels((await playground.views(user))[view] ?? {});
  await playground.waitFor(`the button "${label}"`, labels, (shown) => shown.includes(label));
  await playground.clickInView(user, view, label);
}
async function openSettings(button) {
  while ((await playground.views('ada')).modal) await playground.closeModal('ada');
  await playground.openHomeTab('ada', 'Settings');
  await press('ada', 'home', button);
}
const modalShows = (words) =>
  playground.waitFor(
    `"${words}" in the modal`,
    async () => JSON.stringify((await playground.views('ada')).modal ?? {}),
    (shown) => shown.includes(words),
  );

next('a push card offers the whole task to its approver alone, who is reminded', async () => {
  const config = { path: 'adjutant.project.yaml', content: 'instructions: [docs/rules.md]' };
  await playground.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch: 'main', ...config });
  thread = await ThreadView.start(instance, '<@adjutant> add a footer', 'shop');
  granting = await pushing(`ln -sf NOTES.md AGENTS.md && ${committing('NOTES.md')}`);
  branch = branchOn(granting);
  expect(buttonLabels(granting)).toEqual(['Approve', FOR_TASK, 'Decline', 'Decline with reason…']);

  await click(granting, FOR_TASK, 'ben');
  await refusal('Only the person who asked');
  await thread.waitForText('is still waiting for your approval');
  expect(await head()).toBeUndefined();

  await click(granting, FOR_TASK);
  expect(contentOf(await says(granting, 'Pushed'))).toContain('Approved for this task by <@ada>');
  expect((await thread.replies()).filter(({ text }) => text.includes('is still waiting'))).toHaveLength(1);
});

next('after a restart it covers a fast-forward and the pull request, which are shown and recorded', async () => {
  await until('the push to be over', () => takeStep);
  takeStep = undefined;
  await instance.killAndAwaitRestart('services');
  const covered = contentOf(await says(await push('requirements.txt'), 'Pushed'));
  expect(covered).toContain("Covered by Ada's approval for this task");
  expect(covered).toContain('Dependency changes');
  expect(covered).not.toContain('<@ada>');

  const body = `${'word '.repeat(2000)}the end`;
  await says(await engineer({ tool: 'create_pull_request', input: { title: 'Add a footer', body } }), 'is open');
  await thread.waitForText('the end');
  expect((await playground.repo()).pulls).toMatchObject([{ draft: true, head: branch }]);

  const [given, pushed, opened] = (await exportOf(instance)).approvals;
  const record = { status: 'granted', answeredBy: 'ada', underGrant: { id: given.id, by: 'ada', at: given.grant.at } };
  expect(pushed).toMatchObject({ ...record, action: { commits: [{ sha: await head() }] } });
  expect(opened).toMatchObject(record);
});

for (const [what, change, flag] of [
  ['rewritten history', 'git commit -q --amend -m Again', 'rewrites history'],
  ["the config's instructions", committing('docs/rules.md'), 'touches sensitive paths'],
  ['a file that AGENTS.md links to', committing('NOTES.md'), 'touches sensitive paths'],
])
  next(`${what} still asks, flagged`, async () => {
    const before = await head();
    const card = await pushing(change);
    expect(contentOf(card)).toContain(`This always asks: it ${flag}`);
    expect(buttonLabels(card)).not.toContain(FOR_TASK);
    await click(card, 'Decline');
    await says(card, 'Declined');
    expect(await head()).toBe(before);
  });

next('a covered push waits out a pause, and is never sent if the grant is revoked meanwhile', async () => {
  const admin = async (word, answer) => (await ThreadView.start(instance, word)).waitForText(answer);
  await admin('pause', 'is paused');
  const waiting = await says(await push(), 'has paused repo writing');
  const before = await head();
  await admin('resume', 'has resumed');
  await says(waiting, 'Pushed');
  const after = await head();
  expect(after).not.toBe(before);

  await admin('pause', 'is paused');
  const held = await says(await push(), 'has paused repo writing');
  await click(held, REVOKE, 'ben');
  await refusal('can revoke this');
  await click(held, REVOKE);
  await says(held, 'withdrawn');
  expect(buttonLabels(await says(granting, 'was revoked by <@ada>'))).toEqual([]);
  await admin('resume', 'has resumed');
  expect(await head()).toBe(after);
});

next('a deputy is reminded, and can approve for the task until they are no deputy', async () => {
  await openSettings('Approvals');
  await press('ada', 'modal', 'Name a deputy');
  await modalShows('Pick someone');
  await playground.submitModal('ada', { Member: 'ben' });

  await until('Ben to be a deputy', async () => {
    await openSettings('Approvals');
    return JSON.stringify(await playground.waitForView('ada', 'modal')).includes('<@ben>');
  });
  const card = await push();
  await playground.waitForButton('dm-ben', 'Review');
  await playground.openHomeTab('ben', 'Needs you');
  await press('ben', 'home', 'Review');
  await press('ben', 'modal', FOR_TASK);
  expect(contentOf(await says(card, 'Pushed'))).toContain('by <@ben>, as a deputy');
  expect(contentOf(await says(await push(), 'Pushed'))).toContain("Covered by Ben's approval");

  await press('ada', 'modal', 'Remove');
  await says(card, 'stopped being a deputy');
});

next('turning grants off ends those that stand, and turning them on brings none back', async () => {
  const card = await push();
  await click(card, FOR_TASK);
  await says(card, 'Pushed');
  await press('ada', 'modal', 'Turn off');
  await says(card, 'turned such approvals off');

  const plain = await push();
  expect(buttonLabels(plain)).toEqual(['Approve', 'Decline', 'Decline with reason…']);
  await click(plain, 'Approve');
  await says(plain, 'Pushed');
  await press('ada', 'modal', 'Turn on');
  await modalShows('Turn off');
  granting = await push();
  expect(buttonLabels(granting)).toContain(FOR_TASK);
});

next('a grant ends with its task', async () => {
  await click(granting, FOR_TASK);
  await says(granting, 'Pushed');
  await ThreadView.start(instance, '<@adjutant> drop the task', 'shop');
  await says(granting, 'ended with the task');
});
