import { expect, test } from '@jest/globals';
import { buttonsOf } from '../../services/playground/src/slack/block-kit/buttons.js';
import { launchBrowser, openPage } from '../support/browser.js';
import { exportOf } from '../support/job.js';
import { playScript } from '../support/model.js';
import { useScripted } from '../support/scripted.js';

const rig = useScripted();

const inShop = (text, user = 'ada') => rig.ask(`<@adjutant> ${text}`, 'shop', user);
const commit = (path, content) =>
  rig.playground.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch: 'main', path, content });
const instructions = () => rig.model.requests.at(-1).messages[0].content;
const write = (input) => ({ tool: 'write_context', input: { path: 'notes.md', ...input } });

test('each turn reads one fresh commit, and a question needs no task', async () => {
  const read = { tool: 'repo_read', input: { path: 'AGENTS.md' } };
  rig.model.script = async (request) => {
    if (request.results.length) return { text: `Still ${request.results[0]}` };
    await commit('AGENTS.md', 'Prices are in cents.');
    return read;
  };
  const thread = await inShop('Read it');
  await thread.waitForText('Add no dependencies');
  expect(instructions()).toContain('Add no dependencies');

  rig.model.script = playScript;
  await thread.say('Where is the page heading?');
  await thread.waitForText('The page heading is in `public/index.html`');
  expect(instructions()).toContain('Prices are in cents.');
  expect((await exportOf(rig.instance)).tasks).toEqual([]);
});

test('the helper can only read, and is the only one', async () => {
  const isHelper = ({ tools }) => !tools.includes('dispatch_worker');
  const helpersCalls = [write({ text: 'From the helper' }), { tool: 'repo_search', input: { pattern: '<h1' } }];
  rig.model.script = ({ results }) => helpersCalls[results.length] ?? { text: results.join('\n') };
  const errand = { name: 'heading', description: 'Find the heading', prompt: 'Where is it?', mode: 'background' };
  const [found, other, context] = await rig.makeCalls(
    [
      ...['explore', 'general-purpose'].map((agent_type) => ({ tool: 'task', input: { ...errand, agent_type } })),
      { tool: 'read_context', input: {} },
    ],
    inShop,
  );
  expect(rig.model.requests.find(isHelper).tools.toSorted()).toEqual(['repo_read', 'repo_search']);
  expect(found).toContain('public/index.html:');
  expect(other).toContain('The only helper is explore');
  expect(context).toBe('It has no files yet.');
});

test('writers at once lose nothing, and a member reads the result on the page', async () => {
  const lines = ['# Shop notes', '- Prices are in **cents**', '- <img src=x onerror=alert(1)> [plan](plans/a.md)'];
  const results = await rig.makeCalls(
    [write({ path: 'plans/a.md', text: 'The plan' }), { calls: lines.map((text) => write({ text })) }],
    inShop,
  );
  expect(results).toEqual(Array(4).fill('Added.'));

  const { playground } = rig;
  await playground.openHomeTab('ben', 'Projects');
  await playground.clickInView('ben', 'home', 'Context');
  const url = await playground.waitFor(
    'the link',
    async () => buttonsOf((await playground.views('ben')).modal?.blocks).find((one) => one.url)?.url,
    (link) => link,
  );
  const browser = await launchBrowser();
  try {
    const { page, problems } = await openPage(browser, url);
    await page.getByRole('heading', { name: 'Shop notes' }).waitFor();
    expect(await page.locator('article strong').innerText()).toBe('cents');
    expect(await page.locator('article').innerText()).toContain('<img src=x');
    await page.getByRole('link', { name: 'plan', exact: true }).click();
    await page.getByText('The plan').waitFor();

    const [blind, , saved] = await rig.makeCalls(
      [
        write({ mode: 'replace', text: 'Unseen' }),
        { tool: 'read_context', input: { path: 'Plans/A.md' } },
        ([, read]) =>
          write({ path: 'plans/a.md', mode: 'replace', text: 'A better plan', version: +/\d+/.exec(read)[0] }),
      ],
      inShop,
    );
    expect([blind, saved]).toEqual([expect.stringContaining('Read it first'), 'Saved as version 5.']);
    await page.getByText('A better plan').waitFor();
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});

test('a second request joins the open task, and its asker hears the outcome', async () => {
  await rig.makeCalls([{ tool: 'create_task', input: { title: 'Dark mode' } }], inShop);
  const asked = await inShop('Same as task 1', 'ben');
  await asked.waitForText('Task #1 already covers');
  await asked.waitForText('You now follow');
  expect(instructions()).toContain('- task 1, open: "Dark mode"');

  rig.model.script = (request) => {
    if (!request.prompt.includes('New task #2')) return playScript(request);
    return request.results.length ? { text: 'Joined.' } : { tool: 'join_task', input: { task: 1 } };
  };
  const handed = await rig.ask('Hand the shop project this: add a footer', 'dm-ben', 'ben');
  await handed.waitForText('Task #1 already covers');
  await handed.waitForText('(Joined task #1: Add a footer) was abandoned');

  await rig.makeCalls([{ tool: 'update_task', input: { task: 1, status: 'done' } }], inShop);
  for (const thread of [asked, handed]) await thread.waitForText('<@ben> Task #1 (Dark mode) is done');
});

test('the reply says what was fetched and skipped, whatever the model says', async () => {
  await commit('adjutant.project.yaml', 'instructions: [docs/gone.md]\nskills: [AGENTS.md]');
  rig.model.script = () => ({ text: 'Nothing to add.' });
  const thread = await inShop('Hello');
  await thread.waitForText('Fetched main at ');
  await thread.waitForText('is not in the repo at');
  await thread.waitForText('is a file, where a folder belongs');
});

test('a member who cannot read the repo gets nothing of it, though the mirror has it', async () => {
  await rig.playground.post('/github/access', { repo: 'acme/shop', hiddenFrom: ['ben'] });
  const calls = [
    { tool: 'repo_read', input: { path: 'AGENTS.md' } },
    { tool: 'repo_search', input: { pattern: 'cents' } },
  ];
  let thread;
  const results = await rig.makeCalls(calls, async (text) => (thread = await inShop(text, 'ben')));
  expect(results).toEqual(Array(2).fill(expect.stringContaining('ben has no access to acme/shop')));
  expect(instructions()).not.toContain('Prices are in cents.');
  await thread.waitForText(':warning: The repo cannot be read in this turn.');
});
