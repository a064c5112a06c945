import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Connection } from '../../libs/eventing/src/connection.js';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { launchBrowser, openPage } from '../support/browser.js';
import { dock } from '../support/desktop.js';
import { playScript } from '../support/model.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';
import { bareViewer, dial, exchange, linkFromHome, pixelAt, pointOf } from '../support/watching.js';
import { pressWatch, sessionFrom } from '../support/watching.js';

const MARKUP = '<img src=x onerror=alert(1)> **as typed**';
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true, colorScheme: 'dark' } as const;

const rig = useScripted({ ADJUTANT_LOG_LEVEL: 'debug' });
let browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser?.close());

const sees = (page, words) => page.getByText(words).first().waitFor();
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

async function answerAt(url, cookie = '') {
  const response = await fetch(url, { headers: { cookie } });
  return { status: response.status, body: await response.text() };
}

test('a link works once, only when it is opened, only from our own page, and not for long', async () => {
  const { playground, instance } = rig;
  const link = await linkFromHome(playground, 'ada');
  const preview = await fetch(link);
  expect(preview.headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  expect((await exchange(link, 'http://localhost:1')).status).toBe(403);
  const tries = await Promise.all([exchange(link), exchange(link), exchange(link)]);
  expect(tries.map(({ status }) => status).sort()).toEqual([200, 410, 410]);
  const { page } = await openPage(browser, link);
  await sees(page, 'This link has been used');

  const old = await linkFromHome(playground, 'ada');
  const token = new URL(old).hash.slice(1);
  const connection = await Connection.open(runningOn(instance.home)!.servers!.natsUrl);
  const links = await connection.jetstream.views.kv('web-links', { bindOnly: true });
  const key = createHash('sha256').update(token).digest('hex');
  const stored = (await links.get(key))!.json<{ endsAt: number }>();
  await links.put(key, JSON.stringify({ ...stored, endsAt: stored.endsAt - 300_000 }));
  await connection.close();
  await page.goto(old);
  await sees(page, 'This link has expired');
  expect(JSON.stringify(stored) + instance.logs(Infinity)).not.toContain(token);

  await page.goto(await linkFromHome(playground, 'ada'));
  await page.getByRole('button', { name: 'Wake' }).waitFor();
  await page.close();
});

test("a bot's screen is its owner's alone, from the live line of a turn", async () => {
  const { playground, model } = rig;
  model.script = ({ results }) =>
    results.length ? { partial: `Half of ${MARKUP}` } : bash('echo "6 * 7 = $((6 * 7))"');
  const thread = await rig.ask('<@adjutant> work it out', 'general');
  const line = await thread.waitForText('Running a command');
  const [bens, adas] = [await pressWatch(playground, 'ben', line), await pressWatch(playground, 'ada', line)];
  expect([bens.url, bens.answer.text]).toEqual([undefined, expect.stringContaining('nothing here for you')]);
  expect(contentOf(adas.answer)).toContain('only on the machine that runs Adjutant');

  const ada = await sessionFrom(adas.url);
  const { cookie } = await sessionFrom(await linkFromHome(playground, 'ben'));
  const missing = await answerAt(new URL('no-such-thread', ada.url), cookie);
  expect(missing.status).toBe(404);
  for (const url of [ada.url, new URL('/pages/bot/chief-ada', ada.url).href]) {
    expect((await answerAt(url, ada.cookie)).status).toBe(200);
    expect([await answerAt(url, cookie), await answerAt(url)]).toEqual([missing, missing]);
    for (const name of ['live', 'screen']) expect((await dial(`${url}/${name}`, { cookie })).status).toBe(404);
  }
  for (const foreign of [{ origin: 'http://localhost:1' }, { host: 'localhost:1', origin: 'http://localhost:1' }]) {
    expect((await dial(`${ada.url}/screen`, { cookie: ada.cookie, ...foreign })).status).toBe(403);
  }

  const live = await dial(`${ada.url}/live`, { cookie: ada.cookie });
  await until('the tool call', () => JSON.stringify(live.news).includes('6 * 7 = 42'));
  await thread.waitFor(({ text }) => text.includes('Half of'));
  await thread.say('<@adjutant> stop');
  await until('its last words', () => live.news.some((news) => JSON.stringify(news).includes('Half of')));
  // Her bot's own computer is asleep, so this is the thread's.
  await thread.say('<@adjutant> screen');
  await thread.waitForText('to your direct messages');
  await playground.post('/slack/people/ada', { deleted: true });
  expect(await live.closed).toBe(4404);
  expect(await answerAt(ada.url, ada.cookie)).toEqual(missing);
  await playground.post('/slack/people/ada', {});
  await until('her return', async () => (await answerAt(ada.url, ada.cookie)).status === 200);

  await fetch(new URL('/sign-out', ada.url), {
    method: 'POST',
    headers: { cookie: ada.cookie, origin: rig.instance.url },
  });
  expect(await answerAt(ada.url, ada.cookie)).toEqual(missing);
});

test("members watch a job's screen, one drives it, and one who is removed is shut out", async () => {
  const { playground, model, instance } = rig;
  let goOn;
  const watched = new Promise((resolve) => (goOn = resolve));
  model.script = async (request) => {
    if (request.tools.includes('dispatch_worker')) return playScript(request);
    await watched;
    // The outcome is the call's result, or a new turn's prompt if the card has parked.
    const hasAsked = request.results.length || request.prompt.includes('take-over request');
    return hasAsked ? { text: MARKUP } : { tool: 'request_take_over', input: { reason: `Sign in ${MARKUP}` } };
  };
  const thread = await rig.ask('<@adjutant> add a footer', 'shop');
  const card = await thread.waitFor((message) => buttonLabels(message).includes('Watch screen'));
  const { page: ada, problems } = await openPage(browser, (await pressWatch(playground, 'ada', card)).url);
  await press(ada, 'Take control');
  await sees(ada, 'You are in control');
  expect(await ada.evaluate(() => [location.hash, document.cookie])).toEqual(['', '']);
  await sees(ada, 'Ready · 3 steps');

  const computers = join(instance.home, 'computers');
  const engineer = readdirSync(computers).find((name) => name.startsWith('engineer-'))!;
  const fileOf = (name) => join(computers, engineer, 'home/workspace', name);
  const appears = (name) => until(`the file ${name}`, () => existsSync(fileOf(name)));
  const desktop = String(
    await until('the desktop', async () => (await pixelAt(ada, 500, 300))[3] && pixelAt(ada, 500, 300)),
  );
  await ada.mouse.click(...(await pointOf(ada, dock('terminal').x, dock('terminal').y)));
  await until('the terminal', async () => String(await pixelAt(ada, 500, 300)) !== desktop);
  // A window shows a moment before it takes keys.
  await until('the file by-ada', async () => {
    await ada.keyboard.type('touch by-ada\n');
    return existsSync(fileOf('by-ada'));
  });

  const { page: ben } = await openPage(browser, (await pressWatch(playground, 'ben', card)).url, PHONE);
  await sees(ben, /Ada.* is in control/);
  expect(await ben.getByRole('button', { name: 'Take control' }).isDisabled()).toBe(true);
  await ben.locator('.glass canvas').focus();
  await ben.keyboard.type('touch by-page\n');
  const cookie = (await ben.context().cookies()).map(({ name, value }) => `${name}=${value}`).join();
  const bare = await bareViewer(ben.url(), cookie);
  bare.order('hand-back');
  bare.order('take-control');
  await until('the refusal', () => bare.news.some(({ type }) => type === 'problem'));
  await bare.type('touch by-protocol\n');
  await ada.keyboard.type('touch by-ada-again\n');
  await appears('by-ada-again');
  expect(['by-page', 'by-protocol'].map(fileOf).filter(existsSync)).toEqual([]);

  // The same keys do count once he drives.
  await press(ada, 'Hand back');
  await sees(ben, 'Watching');
  bare.order('take-control');
  await sees(ada, /Ben.* is in control/);
  await bare.type('touch by-protocol\n');
  await appears('by-protocol');
  await thread.say('<@adjutant> screen');
  await thread.waitForText('Someone else has taken over that screen');
  bare.socket.close();
  await sees(ada, 'Watching');
  await thread.say('<@adjutant> screen');
  await thread.waitForText('to your direct messages');

  goOn();
  await ada.getByRole('alert').getByText(`Sign in ${MARKUP}`).waitFor();
  await thread.waitForText('The engineer is waiting for a person to take over');
  await press(ben, 'Take control');
  await press(ben, 'Keyboard');
  await ben.keyboard.insertText('echo ');
  await press(ben, 'Paste text');
  await ben.getByLabel('Text to paste').fill('größe 日本');
  await press(ben, 'Paste');
  await press(ben, 'Zoom in');
  expect((await ben.locator('.glass').boundingBox()).width).toBeGreaterThan(PHONE.viewport.width);
  await press(ben, 'ArrowRight');
  await ben.keyboard.insertText(' > by-phone\n');
  await until('the paste', () => existsSync(fileOf('by-phone')) && readFileSync(fileOf('by-phone'), 'utf8'));
  expect(readFileSync(fileOf('by-phone'), 'utf8')).toBe('größe 日本\n');

  const stays = await bareViewer(ben.url(), cookie);
  await playground.openHomeTab('ada', 'Settings');
  await playground.clickInView('ada', 'home', 'Members');
  await playground.waitForView('ada', 'modal');
  await playground.clickInView('ada', 'modal', 'Remove');
  await sees(ben, 'You can no longer see this page');
  expect(await stays.closed).toBe(4404);
  const missing = await answerAt(new URL('no-such-task', ben.url()), cookie);
  expect(await answerAt(ben.url(), cookie)).toEqual({ ...missing, status: 404 });
  await sees(ada, 'Watching');

  await playground.click('ada', await playground.waitForButton('shop', 'I am done'), 'I am done');
  await sees(ada, 'This screen is gone');
  await ada.reload();
  await ada.locator('.said').getByText(MARKUP).waitFor();
  expect(await ada.locator('main img').count()).toBe(0);
  expect(problems).toEqual([]);
});
