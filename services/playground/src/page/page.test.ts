import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { App as GitHubApp } from '@octokit/app';
import { Octokit } from '@octokit/core';
import type { App, BlockAction } from '@slack/bolt';
import type { Browser, Locator, Page } from 'playwright-core';
import { launchBrowser, openPage } from '../../../../test/support/browser.js';
import { localBolt } from '../../../../test/support/local-bolt.js';
import {
  startTestPlayground,
  type PlaygroundClient,
  type TestPlayground,
} from '../../../../test/support/playground.js';

const HOSTILE = '<img src=x onerror=alert(1)>';

let playground: TestPlayground;
let control: PlaygroundClient;
let bolt: App;
let browser: Browser;
let page: Page;
let problems: string[];

const plain = (text: string) => ({ type: 'plain_text' as const, text });
const section = (text: string) => ({ type: 'section', text: { type: 'mrkdwn', text } });
const button = (label: string, action_id: string, fields = {}) => ({
  type: 'actions',
  elements: [{ type: 'button', text: plain(label), action_id, ...fields }],
});

beforeAll(async () => {
  [playground, browser] = await Promise.all([startTestPlayground(), launchBrowser()]);
  control = playground.client;
  bolt = localBolt(playground.environment.slack);
  bolt.action<BlockAction>('answer', async ({ ack, body, respond }) => {
    await ack();
    await respond({ text: `Clicked by <@${body.user.id}>` });
  });
  await bolt.start();
});
afterEach(async () => {
  await page.close();
  expect(problems).toEqual([]);
});
afterAll(async () => {
  await Promise.all([browser.close(), bolt.stop()]);
  await control.waitForOverview(({ connections }) => !connections);
  await playground.close();
});

const visit = async (path: string, options = {}) =>
  void ({ page, problems } = await openPage(browser, playground.url + path, options));
const post = async (channel: string, blocks: { type: string }[], thread_ts?: string) =>
  (await bolt.client.chat.postMessage({ channel, text: 'card', blocks, thread_ts })).ts ?? '';
const press = (name: string, within: Page | Locator = page) =>
  within.getByRole('button', { name, exact: true }).click();

test('on a phone, the first message is one click, its thread opens, and a click on a card reaches Bolt', async () => {
  await visit('/', { viewport: { width: 390, height: 780 } });
  await press('Hand the shop project this: add a footer');
  const { channel, ts } = await control.waitForMessage('dm-ada', ({ user }) => user === 'ada');
  await bolt.client.chat.startStream({ channel, thread_ts: ts, markdown_text: 'On **it**', username: 'Chief' });
  await post(channel, [button('Approve', 'answer', { confirm: { text: plain('Sure?'), confirm: plain('Yes') } })], ts);
  const thread = page.getByRole('region', { name: 'Thread' });
  await thread.getByRole('article', { name: 'Message from Chief' }).getByText('On it').waitFor();
  await press('Approve', thread);
  await press('Yes', page.getByRole('dialog'));
  await thread.getByText('Clicked by @Ada').waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

test('markup is drawn, and hostile text stays text', async () => {
  const ts = await post('general', [
    section(
      '*bold* `a &lt; b` snake_case_name <@ben> &lt;!here&gt; <https://a.test/?a&amp;b|site> <javascript:x|trap>',
    ),
    { type: 'section', text: plain(`*plain* <@gus> ${HOSTILE}`) },
    { type: 'markdown', text: `${HOSTILE} [trap](javascript:x) &lt;!channel&gt; <!everyone>\n\n- **item**` },
  ] as { type: string }[]);
  await visit(`/#/slack/general/${ts}`);
  const blocks = page.getByRole('region', { name: 'Thread' }).locator('.blocks');
  const text = await blocks.innerText();
  expect(text).toContain('bold a < b snake_case_name @Ben <!here> site trap');
  expect(text).toContain(`*plain* <@gus> ${HOSTILE}`);
  expect(text).toContain(`${HOSTILE} [trap](javascript:x) <!channel>`);
  expect(await blocks.locator('strong, code').allInnerTexts()).toEqual(['bold', 'a < b', 'item']);
  expect(await blocks.locator('.mention').allInnerTexts()).toEqual(['@Ben', '@everyone']);
  expect(await blocks.getByRole('link').getAttribute('href')).toBe('https://a.test/?a&b');
  expect(await blocks.locator('img').count()).toBe(0);
});

test('updates keep the draft, the focus, the scroll and a pressed button', async () => {
  for (let line = 0; line < 25; line++) await control.say('ben', 'shop', `line ${line}`);
  await visit('/#/slack/shop');
  const log = page.getByRole('log');
  await page.getByRole('textbox', { name: 'Message #shop' }).fill('@adjutant 1 <');
  await page.waitForFunction(() => document.querySelector('[role=log]')!.scrollTop > 0);
  await log.evaluate((node) => node.scrollTo(0, 100));
  await post('shop', [button('Approve', 'answer')]);
  await log.getByRole('button', { name: 'Approve' }).waitFor();
  expect(await log.evaluate((node) => node.scrollTop)).toBe(100);
  await page.keyboard.type(' 2\n');
  expect(await control.waitForMessage('shop', ({ user }) => user === 'ada')).toMatchObject({
    text: '<@adjutant> 1 &lt; 2',
  });

  await page.getByRole('region', { name: 'Thread' }).waitFor();
  await page.getByRole('button', { name: 'Approve' }).hover();
  await page.mouse.down();
  const { ts } = await control.waitForButton('shop', 'Approve');
  const fetched = page.waitForResponse(async (response) => (await response.text()).includes('moved'));
  const blocks = [section('moved\ndown\nthe\npage'), button('Approve', 'answer')];
  await bolt.client.chat.update({ channel: 'shop', ts, text: 'card', blocks });
  await fetched;
  await page.mouse.up();
  await page.getByText('Clicked by @Ada').waitFor();
});

test('a message that cannot be sent says why and goes back into the box', async () => {
  await visit('/#/slack/general/1.2');
  const box = page.getByRole('textbox', { name: 'Reply in thread' });
  await box.fill('my words');
  await box.press('Enter');
  await page.getByRole('alert').getByText('There is no thread 1.2').waitFor();
  expect(await box.inputValue()).toBe('my words');
});

test('each person sees only their own ephemeral messages', async () => {
  await bolt.client.chat.postEphemeral({ channel: 'general', user: 'ben', text: 'For Ben alone' });
  await control.say('gus', 'general', 'For all');
  await visit('/#/slack/general');
  await page.getByText('For all').waitFor();
  expect(await page.getByText('For Ben alone').count()).toBe(0);
  await page.getByLabel('Acting as').selectOption('ben');
  await page.getByText('For Ben alone').waitFor();
});

test('App Home opens a modal, whose answers reach Bolt', async () => {
  const options = ['a', 'b'].map((value) => ({ text: plain(value), value }));
  const blocks = [
    { type: 'input', block_id: 'name', label: plain('Name'), element: { type: 'plain_text_input', action_id: 'it' } },
    {
      type: 'input',
      block_id: 'kind',
      label: plain('Kind'),
      element: { type: 'static_select', action_id: 'it', options, initial_option: options[1] },
    },
    { type: 'input', block_id: 'face', label: plain('Face'), element: { type: 'file_input', action_id: 'it' } },
  ];
  const view = { type: 'modal' as const, callback_id: 'new', title: plain('New bot'), submit: plain('Save'), blocks };
  bolt.event('app_home_opened', async ({ event, client }) => {
    await client.views.publish({ user_id: event.user, view: { type: 'home', blocks: [button('New bot', 'new')] } });
  });
  bolt.action<BlockAction>('new', async ({ ack, body, client }) => {
    await Promise.all([client.views.open({ trigger_id: body.trigger_id, view }), ack()]);
  });
  const submitted = new Promise((resolve) =>
    bolt.view('new', ({ ack, view }) => ack().then(() => resolve(view.state))),
  );
  await visit('/#/home');
  await press('New bot');
  await press('Save');
  await page.getByText('required field').nth(1).waitFor();
  await page.getByRole('textbox', { name: 'Name' }).fill('Scout');
  await page.getByLabel('Face').setInputFiles({ name: 'face.txt', mimeType: 'text/plain', buffer: Buffer.from(':)') });
  await press('Save');
  expect(await submitted).toMatchObject({
    values: {
      name: { it: { value: 'Scout' } },
      kind: { it: { selected_option: { value: 'b' } } },
      face: { it: { files: [{ name: 'face.txt', size: 2 }] } },
    },
  });
  await page.getByRole('dialog').waitFor({ state: 'detached' });
});

test('a link button leads to the pull request, with its diff and a comment box', async () => {
  const { github } = playground.environment;
  const app = new GitHubApp({
    appId: github.ADJUTANT_GITHUB_APP_ID,
    privateKey: github.ADJUTANT_GITHUB_PRIVATE_KEY,
    Octokit: Octokit.defaults({ baseUrl: github.ADJUTANT_GITHUB_API_URL }),
  });
  const shop = { owner: 'acme', repo: 'shop' };
  const commit = { user: 'ada', repo: 'acme/shop', branch: 'footer', path: 'footer.html', content: `${HOSTILE}\n` };
  await control.post('/github/commits', commit);
  const installation = await app.octokit.request('GET /repos/{owner}/{repo}/installation', shop);
  const octokit = await app.getInstallationOctokit(installation.data.id);
  const pull = {
    ...shop,
    title: 'Add a footer',
    head: 'footer',
    base: 'main',
    draft: true,
    body: 'Why\n<!-- marker -->',
  };
  const { data } = await octokit.request('POST /repos/{owner}/{repo}/pulls', pull);
  bolt.action('view', ({ ack }) => ack());
  const ts = await post('general', [button('View', 'view', { url: data.html_url })]);

  await visit(`/#/slack/general/${ts}`);
  await press('View', page.getByRole('region', { name: 'Thread' }));
  expect(await page.getByRole('region', { name: 'Files changed' }).innerText()).toContain(`+${HOSTILE}`);
  expect(await page.getByRole('main').innerText()).toMatch(/Add a footer #2\s+Draft/);
  expect(await page.getByRole('article').innerText()).not.toContain('marker');
  await page.getByRole('textbox', { name: 'Add a comment' }).fill('Looks good');
  await press('Comment');
  await page.getByRole('article', { name: 'Comment by ada' }).getByText('Looks good').waitFor();
});

test("a branch's CI is failed and passed, and an issue gets labels, from the repo's page", async () => {
  await visit('/#/github/acme/shop');
  const main = page.getByRole('region', { name: 'Branches' }).getByRole('listitem').filter({ hasText: 'main' });
  await press('Fail CI', main);
  await main.getByText('CI failed').waitFor();
  await press('Pass CI', main);
  await main.getByText('CI failed').waitFor({ state: 'detached' });
  await press('New issue');
  await page.getByRole('textbox', { name: 'Title' }).fill('Labelled');
  await page.getByRole('textbox', { name: 'Labels' }).fill('bug, urgent,');
  await press('Open issue');
  await page.waitForURL(/issues\/\d+$/);
  const { issues } = await control.get<{ issues: { labels?: string[] }[] }>('/github/repos/acme/shop');
  expect(issues.at(-1)?.labels).toEqual(['bug', 'urgent']);
});

test('on a phone, a pull request goes from a commit, through a review and a red check, to its merge', async () => {
  await visit('/#/github/acme/shop', { viewport: { width: 390, height: 800 } });
  const checks = page.getByRole('region', { name: 'Checks' });
  const fillIn = async (opener: string, values: Record<string, string>, submit: string) => {
    await press(opener);
    const dialog = page.getByRole('dialog');
    for (const [name, value] of Object.entries(values)) await dialog.getByRole('textbox', { name }).fill(value);
    await press(submit, dialog);
    await dialog.waitFor({ state: 'hidden' });
  };

  await fillIn('Push a commit', { Branch: 'a-note', File: 'note.txt', Content: 'one\ntwo\n' }, 'Push');
  await page.getByRole('region', { name: 'Branches' }).getByText('a-note').waitFor();
  await fillIn('New pull request', { Title: 'A note' }, 'Open pull request');
  await checks.getByText('success').waitFor();
  const number = Number(page.url().split('/').at(-1));

  await fillIn('Comment on line 2 of note.txt', { Comment: HOSTILE }, 'Add to review');
  await fillIn('Finish review (1)', {}, 'Submit review');
  await fillIn('Reply', { 'Your reply': `On second thought, see ${'abc1234'.padEnd(40, '0')}.` }, 'Send reply');
  const thread = page.getByRole('region', { name: 'Thread on note.txt:2' });
  await thread.getByText('On second thought, see abc1234.').waitFor();
  expect(await thread.innerText()).toContain(HOSTILE);

  await fillIn('Fail the check', { 'Its log': `not ok ${HOSTILE}` }, 'Turn it red');
  await checks.getByText('Details').click();
  await checks.getByText(`not ok ${HOSTILE}`).waitFor();
  await press('Cause a conflict');
  await checks.getByText('Conflicts with main:').waitFor();
  expect(await page.locator('.scroller').evaluate((node) => node.scrollWidth - node.clientWidth)).toBe(0);

  const { content } = await control.get<{ content: string }>('/github/repos/acme/shop/file?ref=main&path=note.txt');
  await fillIn('Push a commit', { File: 'note.txt', Content: content }, 'Push');
  await thread.getByText('Outdated').waitFor();
  await press('Close pull request');
  await press('Reopen pull request');
  await press('Merge pull request');
  await checks.getByText('Merged into main').waitFor();
  expect(await control.github.pull(number)).toMatchObject({ merged: true, reviews: [{ user: 'ada' }, {}] });
});
