import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { AddMember, CountCall, DeleteProject, Disconnect, ListConnectorCalls, ListSubscriptions } from '#contracts';
import { CreateProject, FindTask, RemoveMember, SetCaps, SignIn } from '#contracts';
import { SubscriptionRow, SubscriptionRows } from '../../services/ledger/src/subscriptions/subscription.rows.js';
import { Directory } from '../../slack-app/src/people/directory.js';
import { contentOf } from '../support/playground.js';
import { startSubscriptions } from '../support/subscriptions.js';
import { until } from '../support/until.js';

let rig, slack;
beforeAll(async () => {
  rig = await startSubscriptions((githubUrl) => ({ tracker: `${githubUrl.replace(/\/$/, '')}/x/jira` }));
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
  expect(await refusal('github-issues', { query: 'milestone:1' })).toMatch(
    /^unreadable: The call to github failed:.*milestone:/,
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

test('a project with no connector is told how to get one', async () => {
  await rig.send(new CreateProject('shed', { workspaceId: 'acme', name: 'shed', repo: 'acme/shed', createdBy: 'ada' }));
  await slack.say('ada', 'dm-ada', 'subscriptions shed');
  await slack.click('ada', await told('ada', 'It has no subscriptions'), 'Subscriptions');
  await modalWith('ada', 'It has no subscriptions');
  await slack.clickInView('ada', 'modal', 'Add Jira issues');
  await modalWith('ada', 'has no connector that can read this');
  await slack.clickInView('ada', 'modal', 'Back');
  await modalWith('ada', 'It has no subscriptions');
});

test('a comment made while the task is at work makes no other, and a later one does', async () => {
  const id = await rig.subscribe('github-issues', { query: 'label:bug' });
  const { number: issue } = await rig.github('/issues', { title: 'The bell is loud', labels: ['bug'] });
  await rig.order(id, 'check');
  // GitHub's times are whole seconds.
  const commentAfter = async (time) => {
    await until('the next second', () => Math.floor(Date.now() / 1000) > Math.floor(time / 1000));
    await rig.github('/comments', { issue, body: 'Looked into it.' });
  };
  await commentAfter(Date.now());
  const { task } = await rig.playCoordinator();
  await until('the task to rest', async () => {
    const { status, openSteps } = await rig.send(new FindTask({ id: task.id }));
    return status === 'needs_input' && !openSteps.length;
  });
  await rig.order(id, 'check');
  expect(await rig.find(id)).toMatchObject({ folded: 1, waiting: 0 });
  const note = await slack.waitForMessage('shop', ({ text }) => text.includes('perhaps by its agents'));
  expect(note.thread_ts).toBeDefined();

  await commentAfter(Date.now());
  await rig.order(id, 'check');
  expect((await rig.playCoordinator()).task).toMatchObject({ title: task.title, number: task.number + 1 });
});

test('a Jira query is polled through a connector that was added by its URL', async () => {
  const subscribe = (query) => rig.subscribe('jira-issues', { connector: 'tracker', site: 'acme', query });
  await expect(subscribe('sprint = 1')).rejects.toThrow(/The call to tracker failed.*JQL/);
  await openIssue('The scales: from before');
  const id = await subscribe('project = SHOP AND status = “To Do” AND text ~ scales ORDER BY rank');
  const number = await openIssue('The scales are off', 'By a gram.');
  await rig.order(id, 'check');
  const { task, prompt } = await rig.playCoordinator();
  expect(task.title).toBe(`Issue SHOP-${number}`);
  expect(prompt).toMatch(/<(untrusted-\w+) [^]*acme\.atlassian\.net\/browse\/SHOP-[^]*By a gram\.\n<\/\1>/);
  expect(await rig.find(id)).toMatchObject({ tasks: 1, watched: 2 });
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

test('a subscription pauses, before its next call, when its member is deactivated in Slack', async () => {
  const setBen = async (attributes) => {
    await slack.post('/slack/people/ben', attributes);
    rig.app.get(Directory).forget('ben');
  };
  await rig.connect('ben');
  const id = await rig.subscribe('github-issues', { query: 'voucher' }, { by: 'ben' });
  await setBen({ deleted: true });
  await rig.order(id, 'check').finally(() => setBen({}));
  expect((await rig.find(id)).paused).toEqual({});
  await slack.waitForMessage('dm-ada', (message) => /<@ben> has left[^]*voucher/.test(contentOf(message)));
  const { calls } = await rig.send(new ListConnectorCalls({ workspaceId: 'acme', by: 'ada' }));
  expect(calls.filter(({ run }) => run.id === id)).toHaveLength(1);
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
