import { expect, test } from '@jest/globals';
import { share } from '../support/files.js';
import { ThreadView } from '../support/job.js';
import { exportOf } from '../support/job.js';
import { useScripted } from '../support/scripted.js';

const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

const homeOf = async (user = 'ada') => JSON.stringify((await rig.playground.views(user)).home);
/** With no press and no new opening, so it shows that App Home keeps up by itself. */
const homeComesTo = (holds) => rig.playground.waitFor(`Home to match ${holds}`, homeOf, holds);
const press = (label) => rig.playground.clickInView('ada', 'home', label);
const asCoordinator = (calls) => rig.makeCalls(calls, (text) => rig.ask(`<@adjutant> ${text}`, 'shop'));

async function fillIn(label, values) {
  await press(label);
  await rig.playground.waitForView('ada', 'modal');
  return rig.playground.submitModal('ada', values);
}

test('a running turn can be stopped there, and a failed one tried again', async () => {
  expect(JSON.stringify(await rig.playground.openHomeTab('ada', 'Needs you'))).toMatch(/Nothing needs you.*Running/);
  rig.model.script = () => ({ partial: 'Thinking' });
  const slow = await rig.ask('Count the &lt;stars&gt;');
  await homeComesTo((home) => /Chief of Staff.*Count the &lt;stars&gt;.*Working/.test(home));
  await press('Stop');
  await slow.waitFor(({ text }) => /stopped/i.test(text));

  rig.model.script = () => ({ status: 402, message: 'Out of credit' });
  const { channel, ts } = await share(rig.playground, 'Plan my week', [{ name: 'diary.txt' }]);
  const failing = new ThreadView(rig.instance, channel, ts);
  await homeComesTo((home) => /Plan my week.*did not finish.*402/.test(home));
  expect(JSON.stringify(await rig.playground.openHomeTab('ben', 'Needs you'))).not.toContain('Plan my week');
  rig.model.script = ({ prompt }) => ({ text: prompt.includes('Plan my week') ? 'Here is your week.' : 'Which?' });
  await press('Try again');
  await failing.waitForText('Here is your week.');
  expect(rig.model.requests.at(-1).prompt).toMatch(/last turn failed[^]*diary\.txt/);
  await homeComesTo((home) => home.includes('Nothing needs you'));
});

test("a task's question is put off, brought back and answered in place, but not once it has changed", async () => {
  const ask = (question) => ({ tool: 'update_task', input: { task: 1, status: 'needs_input', question } });
  await asCoordinator([
    { tool: 'create_task', input: { title: 'Paint it', detail: 'Paint it' } },
    ask('Which colour?'),
  ]);
  expect(JSON.stringify(await rig.playground.openHomeTab('ada', 'Projects'))).toContain('Needs you  ·  1 open task');
  await rig.playground.openHomeTab('ada', 'Needs you');

  expect((await fillIn('Later', { day: '2020-01-01' })).errors.day).toContain('has passed');
  await rig.playground.submitModal('ada', { day: '2099-01-01' });
  await homeComesTo((home) => /Nothing needs you.*Paint it.*Revisit <!date/.test(home));
  expect(JSON.stringify(await rig.playground.openHomeTab('ada', 'Projects'))).not.toContain('Needs you  ·');
  await rig.playground.openHomeTab('ada', 'Needs you');
  await fillIn('Later', { day: '' });
  await homeComesTo((home) => home.includes('Which colour?'));

  await press('Answer');
  await rig.playground.waitForView('ada', 'modal');
  await asCoordinator([ask('Which shade?')]);
  await rig.playground.submitModal('ada', { answer: 'Blue' });
  expect(JSON.stringify(await rig.playground.waitForView('ada', 'modal'))).toMatch(/something else now.*Which shade/);
  while ((await rig.playground.views('ada')).modal) await rig.playground.closeModal('ada');

  rig.model.script = ({ prompt }) => ({ text: `Heard ${/Which shade\?[^]*(Navy)/.exec(prompt)?.[1]}` });
  await fillIn('Answer', { answer: 'Navy' });
  await rig.playground.waitForMessage('shop', ({ text }) => text === 'Heard Navy');
  await homeComesTo((home) => home.includes('How should it go on?'));
  await press('Abandon');
  await homeComesTo((home) => home.includes('Abandoned'));
  expect((await exportOf(rig.instance)).tasks).toMatchObject([{ status: 'abandoned' }]);
});

test('a long list is paged, and opening App Home starts from the front again', async () => {
  const titles = Array.from({ length: 9 }, (_, index) => `Chore ${index}`);
  await asCoordinator(
    titles.flatMap((title, index) => [
      { tool: 'create_task', input: { title, detail: title } },
      { tool: 'update_task', input: { task: index + 2, status: 'abandoned' } },
    ]),
  );
  expect(JSON.stringify(await rig.playground.openHomeTab('ada', 'Needs you'))).toMatch(/1 to 8 of 10.*Chore 8/);
  await press('Next');
  await homeComesTo((home) => /9 to 10 of 10.*Chore 0.*Paint it/.test(home));
  await rig.playground.openHome('ada');
  await homeComesTo((home) => home.includes('1 to 8 of 10'));
});
