import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { share } from '../support/files.js';
import { exportOf, FOOTER_REQUEST } from '../support/job.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { deleteInSlack, leftOfShop } from '../support/projects.js';
import { bash, useScripted } from '../support/scripted.js';

const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

const type = async (text: string, expected: string, channel = 'dm-ada', user = 'ada') =>
  (await rig.ask(`<@adjutant> ${text}`, channel, user)).waitForText(expected);
const setAccess = (access: object) => rig.playground.post('/github/access', { repo: 'acme/shop', ...access });
const saidIn = (channel: string, words: string) =>
  rig.playground.waitForMessage(channel, (message) => !message.thread_ts && message.text.includes(words));
const shownIn = (view: 'home' | 'modal', words: string, user = 'ada') =>
  rig.playground.waitFor(
    `${words} in ${user}'s ${view}`,
    async () => JSON.stringify((await rig.playground.views(user))[view] ?? ''),
    (shown) => shown.includes(words),
  );
async function press(label: string, title: string, user = 'ada') {
  await rig.playground.clickInView(user, 'home', label);
  await shownIn('modal', title, user);
}

// Each test goes on from where the one before it ended.

test('deleting a project in the middle of its work ends that work, and leaves nothing', async () => {
  const { playground, instance } = rig;
  await playground.openHomeTab('ada', 'Projects');
  await shownIn('home', 'Idle');
  await playground.comment('ada', 1, '@adjutant add a footer');
  const card = await playground.waitForButton('shop', 'Approve');
  await shownIn('home', ':speech_balloon: Needs you');
  const chat = await rig.ask('<@adjutant> hello there', 'shop');
  await chat.waitForText('scripted');
  const sketch = [{ name: 'sketch.txt', content: 'SKETCH' }];
  await share(playground, '<@adjutant> hello', sketch, { channel: 'shop', thread_ts: card.thread_ts });
  await playground.waitForMessage('shop', (one) => contentOf(one).includes('1 file: sketch.txt'));
  const mirror = join(instance.home, 'git/mirrors/acme/shop.git');
  expect(existsSync(mirror)).toBe(true);
  expect(await leftOfShop(instance)).toEqual(['texts', 'blobs', 'disks', 'search rows']);

  await type('project delete shop', 'Only the workspace', 'dm-ben', 'ben');
  await deleteInSlack(instance, 'shop');

  const withdrawn = await playground.waitForMessage(
    'shop',
    (one) => one.ts === card.ts && !buttonLabels(one).includes('Approve'),
  );
  expect(contentOf(withdrawn)).toContain('The project was deleted.');
  await playground.waitForMessage('shop', ({ text }) => text.includes('abandoned, because its project was deleted'));
  await playground.waitForMessage('shop', (one) => contentOf(one).includes('Whatever was pushed stays on GitHub'));
  await saidIn('shop', 'deleted the project *shop*');
  await shownIn('home', 'You have no projects yet');
  await instance.until('the purge', async () => !existsSync(mirror) && !(await leftOfShop(instance)).length);
  expect(await exportOf(instance)).toMatchObject({ tasks: [], handoffs: [] });

  await chat.say('<@adjutant> still there?');
  await chat.waitForText("This thread's project was deleted");
  await type('hello', 'scripted', 'shop');
  await playground.comment('ada', 1, '@adjutant go on');
  const { branches } = await playground.waitForRepo((repo) => {
    const said = JSON.stringify(repo.issues);
    return said.includes('Its project was deleted') && said.includes('add it as a project') && repo;
  });
  expect(Object.keys(branches)).toEqual(['main']);
  expect((await playground.messages('shop')).map(contentOf).join()).not.toContain('needs your input');
});

test('a hidden repo, a missing one and a private one without the app get one answer, with the install link', async () => {
  const missing = await type('project add acme/shed', 'cannot find');
  expect(missing.text).toContain('/installations/new|install the app');
  for (const access of [{ hiddenFrom: ['ada'] }, { lacksApp: true }]) {
    await setAccess(access);
    expect((await type('project add acme/shop', 'cannot find')).text).toBe(missing.text.replace('shed', 'shop'));
  }
});

test('two people who add a repo at once make one project, which is read-only without the app', async () => {
  await setAccess({ isPublic: true, lacksApp: true });
  await rig.playground.post('/github/tokens/expire');
  const answers = await Promise.all([
    type('project add <https://github.com/ACME/Shop/tree/main>', 'read-only'),
    type('project add acme/shop.git', 'read-only', 'dm-ben', 'ben'),
  ]);
  expect(answers.map(({ text }) => text.split('\n')[0]).sort()).toEqual([
    'Added acme/shop as the project *shop*.',
    'acme/shop is already the project *shop*.',
  ]);
  expect(answers[0].text).toContain('adjutant.project.yaml');
  const clone = 'git clone -q https://github.com/acme/shop && cd shop && ls && git push origin HEAD:other 2>&1';
  const [result] = await rig.makeCalls([bash(clone)]);
  expect(result).toMatch(/server\.js[^]*read-only until the GitHub App is installed/);
  await setAccess({});
});

test('a channel is bound only by someone in it, where the app is too, and the channel is told', async () => {
  const { playground } = rig;
  await playground.openHomeTab('ada', 'Projects');
  await press('Bind a channel', 'Pick a channel');
  for (const [attributes, problem] of [
    [{ members: ['ben'] }, 'You are not in that channel'],
    [{ is_member: false }, 'Invite me there'],
  ] as const) {
    await playground.post('/slack/channels/general', attributes);
    const submitted = JSON.stringify(await playground.submitModal('ada', { channel: 'general' }));
    // On a busy machine the answer comes later, on top of the form.
    if (submitted.includes(problem)) continue;
    await shownIn('modal', problem);
    await playground.closeModal('ada');
  }
  await playground.post('/slack/channels/general', {});
  await playground.submitModal('ada', { channel: 'general' });
  await saidIn('general', '<@ada> bound this channel to the project *shop*');

  await type('project bind', 'This channel is bound', 'shop', 'ben');
  await saidIn('general', '<@ben> unbound this channel');
  await type('project', 'acme/shop', 'shop');
  await type('project unbind', 'no longer bound', 'shop');
  await type('project', 'No project of yours', 'shop');
});

test('someone with no workspace gets one, and cannot take the channel of a project that is not theirs', async () => {
  const { playground } = rig;
  await type('project add acme/shop', 'mention me in <#general>', 'general');
  await playground.openHomeTab('ben', 'Settings');
  await playground.clickInView('ben', 'home', 'Leave');
  await shownIn('home', 'You are not in one yet', 'ben');
  await playground.post('/github/commits', {
    user: 'ben',
    repo: 'acme/shop',
    branch: 'main',
    path: 'adjutant.project.yaml',
    content: 'comands: 1',
  });

  const added = await type('project add acme/shop', 'Added acme/shop', 'general', 'ben');
  expect(added.text).toMatch(/so I made \*acme\* for you[^]*needs mending[^]*comands[^]*I did not bind the channel/);
  await playground.say('ben', 'general', '<@adjutant> project bind shop');
  const refusal = await playground.waitForMessage('general', ({ ephemeral_to }) => ephemeral_to === 'ben');
  expect(refusal.text).toContain('a project that you are not a member of');
});

test('with several workspaces one is chosen in the form, and a handoff to a deleted project says so', async () => {
  const { playground } = rig;
  const thread = await rig.ask(FOOTER_REQUEST);
  await thread.waitForText('I handed it');
  const [{ id: handoff }] = (await exportOf(rig.instance)).handoffs;
  await deleteInSlack(rig.instance, 'shop');
  await thread.waitForText('because its project was deleted');
  const [answer] = await rig.makeCalls([{ tool: 'message_project', input: { handoff, message: 'Make it blue' } }]);
  expect(answer).toContain('The project shop was deleted');
  // Ben's project has the same repo.
  expect(existsSync(join(rig.instance.home, 'git/mirrors/acme/shop.git'))).toBe(true);

  await playground.openHomeTab('ada', 'Settings');
  await press('Create a workspace', 'You will be its owner');
  await playground.submitModal('ada', { name: 'Side' });
  await shownIn('home', 'Side');
  await playground.click('ada', await type('project add acme/shop', 'several workspaces'), 'Choose a workspace');
  await shownIn('modal', 'Its members can see the project');
  await playground.submitModal('ada', { workspace: 'Side', name: 'store' });
  await playground.openHomeTab('ada', 'Projects');
  await shownIn('home', '*store*  acme/shop');
  await type('projects', 'in Side');
});
