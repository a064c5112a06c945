import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { AddBot, ChooseBilling, DeleteBot, EditBot, ListBots, ListWorkspaces, StopBot } from '#contracts';
import { Blobs } from '#eventing';
import { Connection, TEXTS } from '../../libs/eventing/src/connection.js';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { exportOf } from '../support/job.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';
import { runServices } from '../support/services.js';
import { signIn } from '../support/sign-in.js';
import { until } from '../support/until.js';

// Each test goes on from the one before it.
const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });
const { ask, makeCalls } = rig;
const IMAGE = 'https://example.com/face.png';
let playground, model, core, scout;

beforeAll(async () => {
  ({ playground, model } = rig);
  const { home } = rig.instance;
  core = await runServices({ home, ...runningOn(home)!.servers } as never, {});
});
afterAll(() => core?.close());

const botsOf = (owner = 'ada') => core.send(new ListBots({ owner }));
const disks = () => readdirSync(join(rig.instance.home, 'computers'));

async function press(button, value?, user = 'ada') {
  await playground.openHomeTab(user, 'Bots');
  await playground.post('/slack/home/clicks', { user, button, value });
}

async function submit(values, user = 'ada') {
  await playground.waitFor(
    'a form',
    () => playground.views(user),
    ({ modal }) => modal?.submit,
  );
  return playground.submitModal(user, values);
}

// Opened afresh, since Home leaves seconds between its own redraws.
const waitForHome = (words) =>
  until(`App Home to say ${words}`, async () =>
    JSON.stringify(await playground.openHomeTab('ada', 'Bots')).match(words),
  );

const created = (name) => until(name, async () => (await botsOf()).find((bot) => bot.name === name));

test('a new bot answers to its name, under its face, by its instructions, and keeps its thread', async () => {
  await press('New bot');
  expect((await submit({ name: 'Help' })).errors.name).toContain('the command "help"');
  expect((await submit({ name: 'chief of staff' })).errors.name).toContain('already have');
  await submit({ name: 'Scout', emoji: ':owl:', instructions: 'Always cite a source.' });
  scout = await created('Scout');

  model.script = () => ({ text: 'Here I am.' });
  const [thread, note] = await Promise.all([ask(' *scout：* look around'), ask('Note: buy milk')]);
  const voice = { username: 'Scout', icon_emoji: ':owl:' };
  expect(await thread.waitForText('Here I am.')).toMatchObject(voice);
  expect(await note.waitForText('Here I am.')).toMatchObject({ username: 'Chief of Staff' });
  const seenWith = (words) => JSON.stringify(model.requests.find(({ prompt }) => prompt.includes(words)).messages);
  expect(seenWith('look around')).toMatch(/You are Scout.*Always cite a source\./);
  expect(seenWith('Note: buy milk')).not.toContain('Always cite');
  await playground.waitForCall('agents.sessions.setStatus', ({ args }) => args.icon_emoji === ':owl:');

  await thread.say('Chief of Staff: take over');
  await thread.waitForText('This thread stays with Scout');

  await thread.say('Scout: help');
  await thread.waitForText('Shows this list');

  await press('Edit', scout.id);
  await submit({ name: 'Ranger', emoji: 'none', image: IMAGE, instructions: 'Answer in French.' });
  await until('the new face', async () => (await botsOf())[1].face === IMAGE);
  model.script = () => ({ partial: 'Me voici. ' });
  await thread.say('once more');
  expect(await thread.waitFor(({ text }) => text.includes('Me voici'))).toMatchObject({
    username: 'Ranger',
    icon_url: IMAGE,
  });
  expect(seenWith('once more')).toMatch(/You are Ranger.*Answer in French\./);

  await waitForHome(/Ranger\*\\n\S+ Working/);
  await press('Stop', scout.id);
  await thread.waitForText('stopped from App Home');
  await waitForHome(/Ranger\*\\n\S+ Stopped/);
});

test('Start wakes it with no turn, and its usage is its own', async () => {
  await press('Start', scout.id);
  await waitForHome(/Ranger\*\\n\S+ Awake/);
  expect(model.requests).toEqual([]);

  expect((await exportOf(rig.instance)).usage.map(({ botId }) => botId)).toContain(scout.id);
});

test('only the owner may change it, and one of two racers gets a name', async () => {
  for (const order of [
    new StopBot(scout.id, { by: 'ben' }),
    new DeleteBot(scout.id, { by: 'ben', keepFiles: false }),
    new EditBot({ botId: scout.id, by: 'ben', name: 'Mine' }),
  ]) {
    await expect(core.send(order)).rejects.toThrow('no such bot');
  }
  const racers = ['Twin', 'twin'].map((name) => core.send(new AddBot({ botId: randomUUID(), by: 'ben', name })));
  await Promise.allSettled(racers);
  expect(await botsOf('ben')).toHaveLength(2);
});

test('deleting withdraws its cards, purges its words and removes its thread computers, and its files pass on', async () => {
  await makeCalls([bash('echo heirloom > ~/kept.txt')], (text) => ask(`Ranger: ${text}`));
  const push = `cd $(mktemp -d) && git clone -q https://github.com/acme/shop . && git commit -q --allow-empty -m x && git push origin HEAD:ranger`;
  model.script = ({ results }) => (results.length ? { text: 'Held.' } : bash(push));
  const shared = await ask('<@adjutant> Ranger: push something', 'general');
  const first = await shared.nextCard();
  const withdrawn = ({ ts }) =>
    shared.waitFor((message) => message.ts === ts && !buttonLabels(message).includes('Approve'));
  await press('Stop', scout.id);
  await withdrawn(first);
  await waitForHome(/Ranger\*\\n\S+ Stopped/);
  await shared.say('<@adjutant> push it after all');
  const card = await shared.nextCard();
  expect(model.requests.at(-1).prompt).toMatch(/your owner stopped you.*push it after all/s);
  expect(card).toMatchObject({ username: 'Ranger', icon_url: IMAGE });
  for (const name of [`${scout.id}/file`, 'chief-ada/file'])
    await core.get(Blobs).put(name, Readable.from([Buffer.from('x')]));
  const textsOf = async (owner) => {
    const { state } = await core
      .get(Connection)
      .manager.streams.info(TEXTS, { subjects_filter: `${TEXTS}.${owner}.>` });
    return Object.keys(state.subjects ?? {});
  };
  expect((await textsOf(scout.id)).join()).toContain('transcript');
  expect(disks().join()).toContain('thread-');

  await press('Delete', scout.id);
  await submit({ files: 'keep' });
  await withdrawn(card);
  await until('its thread computer to go', () => !disks().join().includes('thread-'));
  await until('its texts to go', async () => !(await textsOf(scout.id)).length);
  await until('its blobs to go', async () => !(await core.get(Blobs).get(`${scout.id}/file`)));
  expect(await textsOf('chief-ada')).not.toEqual([]);
  expect(await core.get(Blobs).get('chief-ada/file')).toBeDefined();
  await shared.say('<@adjutant> still there?');
  await playground.waitForMessage('general', ({ text }) => text.includes('Ranger has been deleted'));

  await press('New bot with these files');
  await submit({ name: 'Heir' });
  await created('Heir');
  const [kept] = await makeCalls([bash('cat ~/kept.txt')], (text) => ask(`heir: ${text}`));
  expect(kept).toContain('heirloom');
});

test("a deleted bot's task goes on in its thread", async () => {
  model.script = ({ tools, prompt, results }) => {
    if (results.length) return { text: 'Noted.' };
    if (prompt.includes('Make it green')) return { text: 'Green it is.' };
    return tools.includes('update_task')
      ? {
          tool: 'update_task',
          input: { task: Number(/#(\d+)/.exec(prompt)![1]), status: 'needs_input', question: 'Which colour?' },
        }
      : {
          tool: 'send_to_project',
          input: { project: 'shop', title: 'Paint', request: 'Paint it', acceptance: 'Painted' },
        };
  };
  const thread = await ask('Have the shop painted');
  await thread.waitForText('Which colour?');
  await press('Delete', 'chief-ada');
  await submit({ files: 'delete' });
  await until("the chief's files to go", () => !disks().includes('bot-chief-ada'));
  await thread.say('Make it green');
  expect(await thread.waitForText('Green it is.')).toMatchObject({ username: 'shop coordinator' });
});

test('signing in again brings no chief back, so the oldest bot answers, on the model picked for it', async () => {
  await signIn(playground, 'ada');
  const [{ id: workspaceId }] = await core.send(new ListWorkspaces({ personId: 'ada' }));
  await core.send(new ChooseBilling({ workspaceId, kind: 'seat', by: 'ada' }));
  await press('Model');
  await submit({ choice: 'claude-haiku-4.5' });
  await waitForHome(/haiku/i);
  const reply = await (await ask('Who are you?')).waitForText('I am Heir');
  expect(reply.username).toBe('Heir');
  expect(contentOf(reply)).toMatch(/haiku/i);
});

test('kept files can be deleted, and a person with no bot is told how to make one', async () => {
  const [heir] = await botsOf();
  await press('Delete', heir.id);
  await submit({ files: 'keep' });
  await waitForHome(/Files of Heir/);
  const disk = join(rig.instance.home, 'computers', `bot-${heir.id}`);
  expect(existsSync(disk)).toBe(true);
  await press('Delete files');
  await until('the files to go', () => !existsSync(disk));
  expect(contentOf(await (await ask('Hello?')).waitForText('You have no bot'))).toContain('New bot');
  expect(await botsOf()).toEqual([]);
});
