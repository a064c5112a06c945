import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { StopComputer } from '#contracts';
import { Live, Pipe } from '#eventing';
import { computer, dock, untilTerminal } from '../support/desktop.js';
import { filesHolding } from '../support/files-holding.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { rfb } from '../support/rfb.js';
import { ADAS_COMPUTER as computerId, joinAsWeb } from '../support/screen.js';
import { bash, useScripted } from '../support/scripted.js';
import { serve, startSite } from '../support/site.js';
import { until } from '../support/until.js';

const rig = useScripted({
  ADJUTANT_HOLD_SECONDS: '0',
  ADJUTANT_PRIVATE_HOSTS: '127.0.0.1',
});

const [CONTROL, SHIFT, V] = [0xffe3, 0xffe1, 0x56];

let web, state, site;
const open = [];

const inWorkspace = (name) => join(rig.instance.home, 'computers', computerId, 'home', 'workspace', name);
const written = (name) => until(name, () => existsSync(inWorkspace(name)) && readFileSync(inWorkspace(name), 'utf8'));

async function watch(personId) {
  open.push(await web.watch(personId));
  return open.at(-1);
}

async function drive(personId) {
  const viewer = await watch(personId);
  await viewer.take();
  return viewer;
}

beforeAll(async () => {
  web = await joinAsWeb(rig.instance);
  web.relay.follow(computerId, (latest) => (state = latest));
  site = await startSite({ '/': serve('text/plain', 'welcome') });
  await rig.makeCalls([computer(dock('terminal')), untilTerminal]);
});
afterEach(async () => {
  for (const { stream } of open.splice(0)) stream.close();
  await until('control to return', async () => !(await web.driver()));
});
afterAll(() => Promise.all([web?.close(), site?.stop()]));

test('a whole picture arrives, also for a viewer that stops reading for a while', async () => {
  const [slow, other] = [await watch('ada'), await watch('ben')];
  expect([slow.received().readUInt16BE(18), slow.received().readUInt16BE(20)]).toEqual([1280, 800]);
  slow.stream.pause();
  for (const viewer of [slow, other]) viewer.send(rfb.pixelFormat(), rfb.encodings([0]), rfb.update(1280, 800));
  await other.receive(1280 * 800 * 4);
  expect(slow.stream.readableLength).toBeLessThanOrEqual(512 * 1024);
  slow.stream.resume();
  await slow.receive(1280 * 800 * 4);
});

test('a pipe keeps bytes in order, whatever the size of the writes, and passes on why it closed', async () => {
  const [near, far] = ['near', 'far'].map((end) => new Pipe(web.get(Live), 'order', end));
  const sent = [1, 700_000, 3, 256 * 1024, 1, 90_000].map((size) => randomBytes(size));
  const received = [];
  far.on('data', (piece) => received.push(piece));
  for (const piece of sent) near.write(piece);
  await near.flush();
  expect(Buffer.concat(received).equals(Buffer.concat(sent))).toBe(true);
  near.close('That is all.');
  expect(await far.whenClosed).toBe('That is all.');
});

test('of two who press at once one drives, and closing their tab frees the screen', async () => {
  const viewers = [await watch('ada'), await watch('ben')];
  const results = await Promise.allSettled(viewers.map(({ take }) => take()));
  const [winner, loser] = results[0].status === 'fulfilled' ? viewers : viewers.toReversed();
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['has-driver']);
  await until('the others to be told', () => state.driver?.viewerId === winner.viewerId);
  await loser.handBack();
  await expect(web.relay.handBack({ ...winner, personId: loser.personId })).rejects.toThrow('not yours');
  expect((await web.driver()).personId).toBe(winner.personId);
  winner.stream.close();
  await until('the others to be told', () => !state.driver);
  await loser.take();
});

test("a requested take-over: only the driver's keys count, and none of them reach the model or a log", async () => {
  const thread = await rig.ask('Ask me to sign in for you');
  const card = await thread.waitForText('Please sign in');
  expect(buttonLabels(card)).toEqual(['Watch screen', 'I am done', 'Decline']);
  expect(JSON.stringify(await rig.playground.openHomeTab('ada', 'Needs you'))).toContain('Please sign in');
  await until('the page to hear', () => state.takeOver?.reason.includes('Please sign in'));

  const [ada, ben] = [await drive('ada'), await watch('ben')];
  ben.type('echo yes > watcher\n');
  await ben.stream.flush();
  const secret = randomBytes(8).toString('hex');
  ada.type(`printf ${secret} | wc -c > length\n`);
  expect(await written('length')).toBe('16\n');
  ada.type(`curl -s --noproxy '' ${site.url} > page\n`);
  expect(await written('page')).toBe('welcome');
  ada.send(rfb.paste(Buffer.from(`echo yes > pasted # ${secret}`)));
  ada.chord(CONTROL, SHIFT, V);
  await until('the paste', () => (ada.type('\n'), existsSync(inWorkspace('pasted'))));
  ada.send(rfb.key(SHIFT, true));
  await ada.handBack();
  ada.type('echo yes > late\n');

  await thread.waitForText('the screen is yours again');
  await thread.waitForText('The screen was handed back');
  const keys = [
    { action: 'type', text: 'echo a' },
    { action: 'key', key: 'ctrl+shift+v' },
    { action: 'wait', seconds: 0.3 },
    { action: 'type', text: 'b > after\n' },
  ];
  await rig.makeCalls([computer(...keys)]);
  // Neither Shift nor the clipboard was left behind.
  expect(await written('after')).toBe('ab\n');
  expect(['watcher', 'late'].filter((name) => existsSync(inWorkspace(name)))).toEqual([]);
  expect(ben.received().includes(secret)).toBe(false);
  expect(JSON.stringify(rig.model.requests)).not.toContain(secret);
  expect(filesHolding(rig.instance.home, [secret])).toEqual([]);
});

test('a request outlasts a closed tab, and can be declined', async () => {
  const thread = await rig.ask('Ask me to sign in for you');
  const card = await thread.waitForText('Please sign in');
  (await drive('ada')).stream.close();
  await until('control to return', async () => !(await web.driver()));
  await rig.playground.click('ada', card, 'Decline');
  await thread.waitForText('declined your take-over request');
});

test("a running call stops, the next action waits and the thread says why, and a sub-agent's does too", async () => {
  const waits = Array.from({ length: 9 }, () => ({ action: 'wait', seconds: 5 }));
  const task = { agent_type: 'general-purpose', name: 'helper', description: 'Help', prompt: 'Help out' };
  const ada = await watch('ada');
  let seen;
  rig.model.script = async ({ prompt, results, images }) => {
    if (!prompt.includes('Help out')) return results.length ? { text: 'All done.' } : { tool: 'task', input: task };
    if (!results.length) return computer({ action: 'type', text: 'echo yes > begun\n' }, ...waits);
    seen ??= { result: results[0], images };
    return results.length === 1 ? bash('echo yes > acted') : { text: 'Helped.' };
  };
  const thread = await rig.ask('Go');
  await written('begun');
  await ada.take();
  await thread.waitForText('is in control of the screen');
  expect(seen).toEqual({ result: expect.stringContaining('A person took over'), images: [] });
  await thread.say('status');
  await rig.playground.waitForMessage('dm-ada', (one) => contentOf(one).includes('done with its screen'));
  expect(existsSync(inWorkspace('acted'))).toBe(false);
  await ada.handBack();
  await thread.waitForText('All done.');
  await thread.waitForText('had control of its screen');
  expect(await written('acted')).toBe('yes\n');
});

test('a screen closes on an oversized paste, and on one tab too many', async () => {
  const ada = await drive('ada');
  ada.send(rfb.providePaste(Buffer.alloc(2_000_000)));
  expect(await ada.stream.whenClosed).toContain('1 MB');
  for (let tab = 0; tab < 4; tab++) await watch('ben');
  await expect(watch('ben')).rejects.toThrow('Close one of those tabs');
});

test('a computer that stops closes its screens and frees control', async () => {
  const ada = await drive('ada');
  await web.send(new StopComputer(computerId, { reason: 'It was told to.' }));
  expect(await ada.stream.whenClosed).toBe('The computer closed its screen.');
  await until('sleep', () => state.power === 'asleep' && !state.driver);
  await expect(watch('ada')).rejects.toThrow('asleep');
});
