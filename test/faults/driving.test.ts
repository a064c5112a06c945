import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { FindScreen, ListRunningTurns } from '#contracts';
import { ADAS_COMPUTER as computerId, joinAsWeb } from '../support/screen.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

// The wait outlasts the turn's time limit, the limit on silence and the idle time, and then parks. Each of those must
// also leave a busy machine time to start a computer and a runtime.
const rig = useScripted({
  ADJUTANT_SCREEN_WAIT_SECONDS: '45',
  ADJUTANT_TURN_SECONDS: '40',
  ADJUTANT_STALL_SECONDS: '35',
  ADJUTANT_IDLE_SECONDS: '35',
});

let web;
beforeAll(async () => {
  web = await joinAsWeb(rig.instance);
  await web.relay.wake(computerId);
});
afterAll(() => web?.close());

test('a long wait parks without failing, and killing the services hands back control and resumes the agent', async () => {
  rig.model.script = ({ prompt, results }) => {
    if (prompt.includes('They have handed it back')) return { text: 'I carry on.' };
    return results.length ? { text: `Too soon: ${results}` } : bash('echo ran');
  };
  const ada = await web.watch('ada');
  await ada.take();
  const thread = await rig.ask('Go');
  await thread.waitForText('is in control of the screen');
  await until('the turn to end', async () => !(await web.send(new ListRunningTurns({ computerId }))).length, 120_000);
  expect(await web.send(new FindScreen({ computerId }))).toMatchObject({ power: 'awake', driver: { personId: 'ada' } });

  await rig.instance.killAndAwaitRestart('services');
  expect(await ada.stream.whenClosed).toBe('The connection was lost.');
  await thread.waitForText('I carry on.');
  expect((await thread.replies()).map(({ text }) => text).join('\n')).not.toMatch(/Too soon: ran|limit|could not/);
  expect((await rig.makeCalls([bash('echo ran')]))[0]).toContain('ran');
  await (await web.watch('ben')).take();
});
