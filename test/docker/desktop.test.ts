import { afterAll, expect, test } from '@jest/globals';
import { computer, dock, REACH_LOOPBACK, sizeOf, untilShell, untilTerminal, useLoginSite } from '../support/desktop.js';
import { engine, objectsOf, removeObjectsOf } from '../support/engine.js';
import { useScripted } from '../support/scripted.js';

afterAll(async () => {
  await rig.instance.stop();
  await removeObjectsOf(rig.instance.home);
});
const rig = useScripted({ ...engine.env, ...REACH_LOOPBACK });
const site = useLoginSite(rig);

const container = async () => engine.docker.getContainer((await objectsOf(rig.instance.home)).containers[0]);
const containerId = async () => (await (await container()).inspect()).Id;

test("the image's desktop takes a click and keys, and gives a screenshot", async () => {
  const results = await rig.makeCalls([
    computer(dock('terminal')),
    untilTerminal,
    computer({ action: 'type', text: 'echo "é $PWD" > typed\n' }),
    untilShell('[ -s typed ]', 'cat typed'),
  ]);
  expect(results.at(-1)).toContain('é /home/agent/workspace');
  expect(sizeOf(rig.model.requests.at(-1).images.at(-1))).toEqual([1280, 800]);
});

test('Chromium keeps its logins in a new container on the same home, after a stop and after a kill', async () => {
  await site.logIn();
  for (const end of ['stop', 'kill']) {
    const before = await containerId();
    await (await container())[end]();
    await site.expectLogin();
    expect(await containerId()).not.toBe(before);
  }
});
