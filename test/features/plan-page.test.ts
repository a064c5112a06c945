import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { PlanFile } from '#contracts';
import { launchBrowser, openPage } from '../support/browser.js';
import { playScript } from '../support/model.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';
import { startSite } from '../support/site.js';
import { until } from '../support/until.js';
import { dial, pressWatch } from '../support/watching.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, colorScheme: 'dark' } as const;
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

const rig = useScripted();
let browser, site;
beforeAll(async () => void ([browser, site] = await Promise.all([launchBrowser(), startSite({})])));
afterAll(async () => {
  await browser?.close();
  site?.stop();
});

const inShop = (text) => rig.ask(`<@adjutant> ${text}`, 'shop');
const cardIn = (thread, label = 'Open plan') => thread.waitFor((message) => buttonLabels(message).includes(label));

async function draft(input) {
  let thread;
  await rig.makeCalls([{ tool: 'draft_plan', input }], async (text) => (thread = await inShop(text)));
  return thread;
}

async function open(user, card, options = {}, label = 'Open plan') {
  const { url } = await pressWatch(rig.playground, user, card, label);
  const opened = await openPage(browser, url, options);
  await opened.page.locator('.graph .node').first().waitFor({ state: 'attached' });
  return opened;
}

const press = (page, name) => page.getByRole('button', { name }).click();
const follow = (page, name) => page.getByRole('link', { name }).click();
const sees = (page, words) => page.locator('.panel').getByText(words).first().waitFor();
const focusIsOn = (page, key) => page.locator(`.node[data-key="${key}"]:focus`).waitFor();

/** Whatever would make a graph hard to read. */
const flawsOf = (page) =>
  page.evaluate(() => {
    const nodes = [...document.querySelectorAll('.graph .node')];
    const boxes = nodes.map((node) => node.getBoundingClientRect());
    const sheet = document.querySelector('.sheet').getBoundingClientRect();
    const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const flawed = (has) => nodes.filter(has).map(({ title }) => title);
    const titleOf = (node) => node.querySelector('b');
    return {
      steps: nodes.length,
      overlapping: flawed((_, index) => boxes.some((box, other) => other !== index && meet(box, boxes[index]))),
      outside: flawed((_, index) => !meet(boxes[index], sheet)),
      small: flawed(
        (node, index) => boxes[index].width < 200 || parseFloat(getComputedStyle(titleOf(node)).fontSize) < 14,
      ),
      cut: flawed((node) => titleOf(node).scrollHeight > titleOf(node).clientHeight + 4),
      pageScrolls: document.documentElement.scrollWidth > innerWidth,
    };
  });
const readable = (steps) => ({ steps, overlapping: [], outside: [], small: [], cut: [], pageScrolls: false });

test('a 12-wide plan is readable, and needs no mouse', async () => {
  const { page, problems } = await open('ben', await cardIn(await inShop('Plan twelve translations')));
  expect(await flawsOf(page)).toEqual(readable(14));
  expect(await page.locator('.edge').count()).toBe(24);

  await page.getByRole('button', { name: 'List' }).focus();
  await page.keyboard.press('Tab');
  await focusIsOn(page, 'strings');
  for (const key of ['ArrowRight', 'ArrowRight']) await page.keyboard.press(key);
  await focusIsOn(page, 'switcher');
  await page.keyboard.press('Enter');
  await page.locator('.panel h2:focus', { hasText: 'Add a language switcher' }).waitFor();
  expect(await page.getByRole('region', { name: 'Comes after' }).getByRole('link').count()).toBe(12);
  await page.keyboard.press('Escape');
  await focusIsOn(page, 'switcher');
  expect(problems).toEqual([]);
  await page.close();
});

test('a 200-step plan is readable on a desk and on a phone, and any step can be reached', async () => {
  const { page, problems } = await open('ben', await cardIn(await inShop('Plan a 200-step migration')));
  expect(await flawsOf(page)).toEqual(readable(200));
  // Over the blank ground above the first step.
  await page.mouse.move(200, 200);
  await page.mouse.down();
  await page.mouse.move(50, 200, { steps: 3 });
  await page.mouse.up();
  await until('the graph to follow', () => page.locator('.graph').evaluate(({ scrollLeft }) => scrollLeft > 0));

  await page.setViewportSize(PHONE.viewport);
  expect(await flawsOf(page)).toEqual(readable(200));
  await page.getByRole('searchbox').fill('check toys');
  await page.getByText('Found 10 steps.').waitFor();
  await follow(page, 'Check toys, wave 9');
  await page.locator('.panel h2:focus', { hasText: 'Check toys, wave 9' }).waitFor();
  await follow(page, 'Back to the plan');
  await focusIsOn(page, 'check-toys-9');
  const { x, width } = await page.locator('.node:focus').boundingBox();
  expect([x >= 0, x + width <= PHONE.viewport.width]).toEqual([true, true]);
  expect(problems).toEqual([]);
  await page.close();
});

test("a checkpoint's card opens its step, beside what the step before it made", async () => {
  const { playground } = rig;
  const steps = [
    { id: 'build', title: 'Build it', goal: 'Build it.', acceptance: ['It works.'] },
    {
      id: 'ship',
      kind: 'checkpoint',
      goal: 'Ship it?',
      depends_on: ['build'],
      fields: [{ name: 'day', label: 'When' }],
    },
  ];
  const thread = await draft({ title: 'Small', steps });
  await thread.answerNextCard();
  const answered = new Set();
  for (const words of ['steps/build.js', 'with a test']) {
    const isNext = (card) => !answered.has(card.ts) && card.thread_ts !== thread.ts && contentOf(card).includes(words);
    const card = await playground.waitForButton('shop', 'Approve', isNext);
    answered.add(card.ts);
    await playground.click('ada', card, 'Approve');
  }
  const checkpoint = await cardIn(thread, 'Open step');
  const { page, problems } = await open('ben', checkpoint, PHONE, 'Open step');
  await sees(page, 'Ada does this checkpoint in Slack.');
  await playground.openModal('ada', checkpoint, 'Approve');
  await playground.sendModal('ada', { 'field-day': 'On Friday' });
  await page.getByRole('region', { name: 'Answer' }).getByText('On Friday').waitFor();

  await follow(page, 'Build it');
  await page.getByRole('region', { name: "Engineer's summary" }).getByText('steps/build.js').waitFor();
  await page
    .getByRole('region', { name: 'Verifier' })
    .getByText(/^Passed at/)
    .waitFor();
  expect(await page.getByRole('link', { name: /^Pull request/ }).getAttribute('href')).toMatch(
    /acme\/shop\/pull\/\d+$/,
  );
  const report = await page.getByRole('link', { name: 'Report' }).getAttribute('href');
  expect((await page.request.get(new URL(report, page.url()).href)).status()).toBe(200);
  expect(problems).toEqual([]);
  await page.close();
});

test('members follow a plan from its notes to its artifacts and an amendment, and nobody else sees any of it', async () => {
  const { playground, model } = rig;
  const step = (id, title, more = {}) => ({ id, title, goal: `Do **${id}** ${MARKUP}`, acceptance: [MARKUP], ...more });
  const steps = [
    step('look', `Look ${MARKUP}`),
    step('agree', 'Agree', { kind: 'checkpoint', depends_on: ['look'] }),
    step('spare', 'Spare', { depends_on: ['look'] }),
  ];
  const thread = await draft({ title: `Review ${MARKUP}`, steps });
  const { page, problems } = await open('ben', await cardIn(thread));
  const address = page.url();

  await follow(page, /^Spare/);
  const note = page.getByLabel('A note on this step');
  await note.fill('x'.repeat(3001));
  await sees(page, 'the limit is 3000');
  await note.fill(`drop this ${MARKUP}`);
  await follow(page, /^Agree/);
  await sees(page, 'Checkpoint');
  await follow(page, /^Spare/);
  await page.getByRole('heading', { name: 'Spare' }).waitFor();
  expect(await note.inputValue()).toBe(`drop this ${MARKUP}`);
  await page.getByRole('button', { name: 'Add note' }).evaluate((button) => [button.click(), button.click()]);
  await press(page, 'Ask for a revision (1 note)');
  await sees(page, 'This plan has no such step');
  await follow(page, 'Back to the plan');
  await sees(page, 'on “Spare”, which was removed');
  await press(page, 'Resolve');
  await sees(page, '1 resolved');
  const exported = await page.request.get(`${address}/export/json`);
  expect(PlanFile.parse(await exported.json()).steps.map(({ id }) => id)).toEqual(['look', 'agree']);

  const files = {
    'notes.md': `# Findings\n\n${MARKUP} ![seen](${site.url}/markdown)`,
    'run.log': `\u001b[32mall passed\u001b[0m ${MARKUP}`,
    'data.json': '{"id":12345678901234567890}',
    'page.html': `<style>h1 { color: rgb(0, 128, 0) }</style><link rel=stylesheet href=${site.url}/style>
      <meta http-equiv=refresh content="0;${site.url}/refresh"><h1>Mock-up</h1><img src=${site.url}/image>
      <script>document.querySelector('h1').remove(); fetch('${site.url}/script')</script>`,
  };
  const write = Object.entries({ ...files, 'dot.png': '' }).map(
    ([name, text]) => `echo ${text ? Buffer.from(text).toString('base64') : PIXEL} | base64 -d > /tmp/${name}`,
  );
  const calls = [
    bash(write.join('\n')),
    ...[...Object.keys(files), 'dot.png'].map((name) => ({
      tool: 'publish_artifact',
      input: { path: `/tmp/${name}` },
    })),
  ];
  const goal = `${steps[1].goal}\n\n[unseen]: # (Markdown draws nothing for this line)`;
  const changes = [
    { op: 'insert', step: step('extra', 'One more', { depends_on: ['agree'] }) },
    { op: 'change', step: step('agree', 'Agree', { depends_on: ['look'], goal }) },
  ];
  let goOn, isProposed;
  const allowed = new Promise((resolve) => (goOn = resolve));
  model.script = async (request) => {
    const { tools, results } = request;
    if (!tools.includes('publish_artifact')) return playScript(request);
    if (isProposed) return { partial: 'On it' };
    if (results.length < calls.length) return calls[results.length];
    await allowed;
    isProposed = true;
    return { tool: 'propose_amendment', input: { reason: `It lacks a step ${MARKUP}`, changes } };
  };
  await playground.click(
    'ada',
    await thread.waitFor((card) => buttonLabels(card).includes('Approve') && contentOf(card).includes('version 2')),
    'Approve',
  );
  await follow(page, /^Look .*Running.*5 artifacts/);
  await page.getByRole('region', { name: 'Latest activity' }).getByText('/tmp/dot.png').first().waitFor();
  const watch = await page.getByRole('link', { name: 'Watch' }).getAttribute('href');
  expect((await page.request.get(new URL(watch, address).href)).status()).toBe(200);

  const content = page.getByRole('region', { name: 'Artifact', exact: true });
  const texts = { 'notes.md': MARKUP, 'run.log': `all passed ${MARKUP}`, 'data.json': '"id": 12345678901234567890' };
  for (const [name, text] of Object.entries(texts)) {
    await follow(page, name);
    await content.getByText(text).waitFor();
    expect(await page.locator('main img').count()).toBe(0);
    await follow(page, 'Back to the step');
  }
  await follow(page, 'dot.png');
  await until('the image', () => content.locator('img').evaluate((image) => image.naturalWidth === 1));
  await follow(page, 'Back to the step');
  // From here on the browser reports what it refuses the frame.
  expect(problems).toEqual([]);
  await follow(page, 'page.html');
  const heading = page.frameLocator('iframe').getByRole('heading', { name: 'Mock-up' });
  const inside = await heading.evaluate((one) => [getComputedStyle(one).color, window.origin]);
  expect(inside).toEqual(['rgb(0, 128, 0)', 'null']);

  const id = page.url().split('#artifact=')[1];
  const get = (path, headers = {}) => page.request.get(`${address}/${path}`, { headers });
  for (const saved of [await get(`artifacts/${id}`), await get(`frames/${id}`, { 'sec-fetch-dest': 'document' })]) {
    expect(saved.headers()).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': expect.stringMatching(/^attachment/),
    });
  }
  expect((await get(`frames/${id}`)).headers()['content-security-policy']).toMatch(/^sandbox; default-src 'none'/);
  for (const path of [`images/${id}`, 'artifacts/page.html', 'artifacts/%2Ftmp%2Fpage.html', 'artifacts/unknown']) {
    expect([path, (await get(path)).status()]).toEqual([path, 404]);
  }

  goOn();
  await page.locator('.node.insert').waitFor({ state: 'attached' });
  await page.getByLabel('A comment').fill(`Make it greener ${MARKUP}`);
  await press(page, 'Comment');
  await page.locator('.remark').getByText(`Make it greener ${MARKUP}`).waitFor();
  await until('the box to empty', async () => !(await page.getByLabel('A comment').inputValue()));
  await follow(page, 'Back to the step');
  await follow(page, 'One more, Proposed');
  await sees(page, 'Insert: One more');
  await sees(page, 'Agree (agree)');
  const changed = page.getByRole('region', { name: 'Change: Agree' }).locator('del, ins');
  expect(await changed.allTextContents()).toEqual([steps[1].goal, goal, 'A person, as a checkpoint', 'An agent']);
  expect(await page.locator('.edge.ghost').count()).toBe(1);
  await playground.click('ada', await cardIn(thread, 'Decline'), 'Approve');
  await sees(page, 'approved it.');
  await page.getByRole('link', { name: 'One more, Not started' }).waitFor();

  expect(await page.locator('main img').count()).toBe(0);
  expect(site.requests).toEqual([]);

  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  const line = await dial(`${address}/live`, { cookie });
  line.socket.send(JSON.stringify({ type: 'approve' }));
  await until('the refusal', () => line.news.some(({ type }) => type === 'problem'));
  // A form whose ack was late is still open.
  while ((await playground.views('ada')).modal) await playground.closeModal('ada');
  await playground.openHomeTab('ada', 'Settings');
  await playground.clickInView('ada', 'home', 'Members');
  await playground.waitForView('ada', 'modal');
  await playground.clickInView('ada', 'modal', 'Remove');
  await page.getByText('You can no longer see this page').waitFor();
  for (const path of ['', 'export/json', `artifacts/${id}`, `frames/${id}`]) {
    expect([(await get(path)).status(), (await fetch(`${address}/${path}`)).status]).toEqual([404, 404]);
  }
  expect([await line.closed, (await dial(`${address}/live`, { cookie })).status]).toEqual([4404, 404]);
});
