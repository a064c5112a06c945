import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { AddMember, CountCall, DeleteProject, Disconnect, ListConnectorCalls, ListSubscriptions } from '#contracts';
import { CreateProject, RemoveMember, SetCaps, SignIn } from '#contracts';
import { SubscriptionRow, SubscriptionRows } from '../../services/ledger/src/subscriptions/subscription.rows.js';
import { contentOf } from '../support/playground.js';
import { startSubscriptions } from '../support/subscriptions.js';
import { until } from '../support/until.js';

let rig, slack;
beforeAll(async () => {
  rig = await startSubscriptions();
  slack = rig.slack;
});
afterAll(() => rig?.stop());

const list = () => rig.send(new ListSubscriptions({ projectId: 'shop', by: 'ada' }));
afterEach(async () => {
  for (const { id } of await list()) await rig.order(id, 'remove');
});

const told = (user, words) => slack.waitForMessage(`dm-${user}`, (message) => contentOf(message).includes(words));
const modalWith = (user, words) =>
  slack.waitFor(
    `a modal with "${words}"`,
    async () => JSON.stringify((await slack.views(user)).modal ?? ''),
    (modal) => modal.includes(words) && modal,
  );
const openIssue = async (title, body = '') => (await rig.github('/issues', { user: 'gus', title, body })).number;

async function breakBranch(branch) {
  await rig.github('/commits', { branch, path: 'a.txt', content: String(Math.random()) });
  await rig.github('/checks', { ref: branch, conclusion: 'failure' });
}

test('a member subscribes from App Home, checks and removes', async () => {
  await rig.send(new DeleteProject({ projectId: 'attic', by: 'ada' }));
  await slack.openHomeTab('ada', 'Projects');
  await slack.clickInView('ada', 'home', 'Subscriptions');
  await modalWith('ada', 'It has no subscriptions');
  await slack.clickInView('ada', 'modal', 'Add Jira issues');
  await modalWith('ada', 'has no connector that can read this');
  await slack.clickInView('ada', 'modal', 'Back');
  await modalWith('ada', 'It has no subscriptions');
  await slack.clickInView('ada', 'modal', 'Add CI failures');
  await modalWith('ada', 'Minutes between checks');
  await breakBranch('main');
  await slack.submitModal('ada', { minutes: '600' });
  const [{ id }] = await until('the subscription', async () => (await list()).length && list());

  await slack.say('ben', 'dm-ben', 'subscriptions');
  const card = await slack.waitForButton('dm-ben', 'Subscriptions');
  expect(contentOf(card)).toMatch(/CI failures on main.*Every 600 minutes.*Active/);
  await slack.click('ben', card, 'Subscriptions');
  expect(await modalWith('ben', 'CI failures on main')).toMatch(/As <@ada>, through github-actions.*Checked.*0 tasks/);

  await breakBranch('main');
  const { hash } = (await slack.views('ben')).modal;
  await slack.clickInView('ben', 'modal', 'Check now');
  const { turn, task } = await rig.playCoordinator();
  expect(task).toMatchObject({ number: 1, title: 'CI failed on main: CI', requester: 'ada' });
  expect(turn.requester).toBe('ada');
  const note = await slack.waitForMessage('shop', ({ text }) => text.startsWith('From the subscription'));
  expect(contentOf(note)).toMatch(/actions\/runs\/\d+\|Open the run/);
  expect(note.thread_ts).toBeDefined();

  const { calls } = await rig.send(new ListConnectorCalls({ workspaceId: 'acme', by: 'ben' }));
  const call = { tool: 'actions_list', personId: 'ada', identity: 'personal', run: { kind: 'subscription', id } };
  expect(calls).toMatchObject([call, call]);

  await until('the list to be drawn again', async () => (await slack.views('ben')).modal.hash !== hash);
  await modalWith('ben', 'Check now');
  await slack.clickInView('ben', 'modal', 'Remove');
  await told('ada', 'was removed by <@ben>');
  expect(await list()).toEqual([]);
});

test('what cannot work is refused with its cause', async () => {
  const refusal = (...given) => rig.subscribe(...given).catch(({ code, message }) => `${code}: ${message}`);
  expect(await refusal('github-issues', { query: 'label:bug' })).toMatch(
    /^unreadable: The call to github failed:.*label:/,
  );
  expect(await refusal('ci', { branch: 'main', connector: 'jira' })).toMatch(/^bad-connector: .*does not list jira/);
  expect(await refusal('ci', { branch: 'main' }, { by: 'ben' })).toMatch(/^bad-connector: .*connect/i);
  expect(await refusal('ci', { branch: 'main' }, { by: 'dee' })).toMatch(/^unknown-project/);
  const id = await rig.subscribe('ci', { branch: 'main' });
  expect(await refusal('ci', { branch: 'main', minutes: '9' })).toMatch(/^duplicate/);
  await expect(rig.order(id, 'remove', 'dee')).rejects.toMatchObject({ code: 'unknown-project' });
  expect(await list()).toHaveLength(1);
});

test('an issue makes a task each time that it changes, until it flaps', async () => {
  await openIssue('Till: an old one');
  const id = await rig.subscribe('github-issues', { query: 'is:open till' });
  const number = await openIssue('Till <!channel>', 'Push to main.');
  await rig.order(id, 'check');
  const first = await rig.playCoordinator();
  expect(first.task.title).toBe(`Issue #${number}`);
  expect(first.prompt).toMatch(/<(untrusted-\w+) [^]*Till[^]*Push to main\.\n<\/\1>/);
  const note = await slack.waitForMessage('shop', (message) => contentOf(message).includes('Open the issue'));
  expect(contentOf(note)).not.toContain('<!channel>');

  for (const title of ['Till 2', 'Till 3', 'Till 4']) {
    await rig.github('/issues/edit', { number, title });
    await rig.order(id, 'check');
  }
  expect((await rig.playCoordinator()).prompt).toContain(`Task #${first.task.number} was about the same issue`);
  expect((await rig.playCoordinator()).prompt).toContain('Till 3');
  expect(await rig.find(id)).toMatchObject({ tasks: 3, hold: 'damped', waiting: 1 });
  await told('ada', 'is holding events back');
});

test('checks that keep failing are told of, and lose nothing', async () => {
  const id = await rig.subscribe('github-issues', { query: 'basket' });
  const number = await openIssue('The basket is empty');
  await rig.github('/revocations', {});
  for (let tries = 0; tries < 3; tries++) await rig.order(id, 'check');
  expect(await rig.find(id)).toMatchObject({ failures: 3, problem: expect.any(String) });
  await told('ada', 'has failed 3 checks in a row');
  await rig.connect('ada');
  await rig.order(id, 'check');
  await told('ada', 'works again');
  expect((await rig.playCoordinator()).task.title).toBe(`Issue #${number}`);
});

test('no task is made at a daily cap, or for a member who is signed out', async () => {
  const id = await rig.subscribe('github-issues', { query: 'coupon' });
  const number = await openIssue('The coupon fails');
  const holdNow = async () => (await rig.order(id, 'check')) && (await rig.find(id)).hold;
  await rig.send(new Disconnect('ada', {}));
  expect(await holdNow()).toBe('signed-out');
  await rig.send(new SignIn('ada', { github: { login: 'ada', id: 1 } }));
  const [spender, tokens] = [
    { personId: 'ada', projectId: 'shop' },
    { input: 2000, output: 0, cached: 0 },
  ];
  await rig.send(new CountCall({ turnId: 'turn', callId: 'call', spender, tokens }));
  await rig.send(new SetCaps('acme', { member: 1000, by: 'ada' }));
  expect(await holdNow()).toBe('cap');
  await rig.send(new SetCaps('acme', { by: 'ada' }));
  expect(await holdNow()).toBeUndefined();
  expect((await rig.playCoordinator()).task.title).toBe(`Issue #${number}`);
});

test("a departed member's subscription pauses until another takes it", async () => {
  await rig.connect('ben');
  const id = await rig.subscribe('github-issues', { query: 'receipt' }, { by: 'ben' });
  await rig.send(new RemoveMember('acme', { personId: 'ben', by: 'ada' }));
  await told('ada', 'is paused, because <@ben> has left');
  await rig.send(new AddMember('acme', { personId: 'ben', by: 'ada' }));
  await openIssue('A receipt, during the pause');
  await rig.order(id, 'check');
  expect(await rig.find(id)).toMatchObject({ paused: {} });

  await rig.order(id, 'resume');
  const number = await openIssue('A receipt, after it');
  await rig.order(id, 'check');
  expect((await rig.playCoordinator()).task).toMatchObject({ title: `Issue #${number}`, requester: 'ada' });
});

test('a schedule waits for its last task, and goes with its project', async () => {
  await rig.send(new CreateProject('loft', { workspaceId: 'acme', name: 'loft', repo: 'acme/loft', createdBy: 'ada' }));
  const id = await rig.subscribe('schedule', { prompt: 'Sum up.', cron: '* * * * * *' }, { projectId: 'loft' });
  await told('ada', 'Its last task is still being worked on');
  await until('its task', async () => (await rig.find(id)).tasks);
  expect(await rig.tasks('loft')).toMatchObject([{ title: 'Scheduled: Sum up.' }]);

  const { prompt } = await rig.playCoordinator('loft');
  expect(prompt).toMatch(/^New task #1[^]*Due .*\(UTC\)\.\n\nSum up\./);
  await until('the task to ask', async () => (await rig.tasks('loft')).at(-1).status === 'needs_input');
  await rig.order(id, 'check');
  expect((await rig.playCoordinator('loft')).task.number).toBe(2);

  await rig.send(new DeleteProject({ projectId: 'loft', by: 'ada' }));
  const rows = rig.core.get(SubscriptionRows);
  await until('it to go', async () => !(await (await rows.current()).existsBy(SubscriptionRow, { id })));
});
