import { expect, test } from '@jest/globals';
import { chooseAccess, codeIn } from '../support/access.js';
import { computer, dock, LOOK, sizeOf, untilShell, untilTerminal } from '../support/desktop.js';
import { bytesOf } from '../support/files.js';
import { exportOf } from '../support/job.js';
import { bash, useScripted } from '../support/scripted.js';

const rig = useScripted();
const type = (text) => ({ action: 'type', text });

test('`screen` wakes no computer, and a chat starts no desktop', async () => {
  await (await rig.ask('screen')).waitForText('asleep');
  const [wrong, sockets] = await rig.makeCalls([computer({ action: 'key', key: 'exec' }), bash('ls /tmp/.X11-unix')]);
  expect(wrong).toContain('That is a command, not a key');
  expect(sockets).toContain('No such file');
});

test('an agent opens the terminal from the dock, types in it, and sees the screen', async () => {
  const [opened, , typed, file] = await rig.makeCalls([
    computer(dock('terminal')),
    untilTerminal,
    computer(type('echo "--é 日" > typed\n'), { action: 'key', key: 'Nope' }, type('never')),
    untilShell('[ -s typed ]', 'cat typed; desktop screenshot s.png && head -c 4 s.png | tail -c 3'),
  ]);
  expect(opened).toMatch(/Ran 1 of 1 actions.\nThe pointer is at 696, 772/);
  expect(typed).toMatch(/Ran 1 of 3 actions. Action 2 \(key\) failed: .*No such key/);
  expect(file).toContain('--é 日\nPNG');
  const { images, messages } = rig.model.requests.at(-1);
  expect(images.map(sizeOf)).toEqual([
    [1280, 800],
    [1280, 800],
  ]);
  expect(messages[0].content).toContain('1280x800 screen');
  const stored = JSON.stringify(await exportOf(rig.instance));
  expect(stored).not.toContain(images[0].toString('base64', 0, 60));
});

test('the desktop outlives a turn, and calls from two threads take turns on it', async () => {
  const write = (letter) => computer(type(`echo ${letter}`), { action: 'wait', seconds: 0.5 }, type(' >> both\n'));
  await Promise.all([rig.makeCalls([write('a')]), rig.makeCalls([write('b')])]);
  const [both] = await rig.makeCalls([untilShell('[ "$(wc -w < both)" -ge 2 ]', 'sort both')]);
  expect(both).toMatch(/^a\nb\n/m);
});

test('`screen` reaches only the owner, and asks no model', async () => {
  const pictures = async (channel) => (await rig.playground.messages(channel)).filter(({ files }) => files?.length);
  const { files } = await (await rig.ask('screen')).waitFor(({ files }) => files?.length);
  expect(sizeOf(await bytesOf(rig.playground, files[0]))).toEqual([1280, 800]);
  await (await rig.ask('<@adjutant> screen', 'general')).waitForText('to your direct messages');
  await rig.instance.until('the second picture', async () => (await pictures('dm-ada')).length === 2);
  expect(await pictures('general')).toEqual([]);
  expect(rig.model.requests).toEqual([]);
});

test('Supervised lists the actions on a card, and runs none that are declined', async () => {
  await chooseAccess(rig.playground, 'Supervised');
  const steps = [computer(type('touch declined\n'), { action: 'key', key: 'ctrl+l' }), LOOK];
  rig.model.script = () => steps.shift() ?? { text: 'Over.' };
  const thread = await rig.ask('Type');
  expect(codeIn(await thread.answerNextCard('Decline'))).toMatch(/touch declined.*ctrl\+l/s);
  await thread.answerNextCard();
  await thread.waitForText('Over.');
  expect(rig.model.requests.at(-1).images).toHaveLength(1);
});
