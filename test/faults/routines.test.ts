import { expect, test } from '@jest/globals';
import { ThreadView } from '../support/job.js';
import { useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

const rig = useScripted();

const headingsOf = async (name) =>
  (await rig.playground.messages('dm-ada')).filter(({ text }) => text.startsWith(`Routine "${name}"`));

test('a time missed while Adjutant is down runs once, late, and a crash does not repeat it', async () => {
  let answer, due;
  const answered = new Promise((resolve) => (answer = resolve));
  const createSoon = () => {
    // A routine that is stored only after this time would be due tomorrow.
    due = Math.ceil(Date.now() / 1000) * 1000 + 20_000;
    const [hour, minute, second] = new Date(due).toISOString().slice(11, 19).split(':');
    const cron = `${second} ${minute} ${hour} * * *`;
    return { tool: 'create_routine', input: { name: 'Digest', prompt: 'Sum up.', cron, zone: 'UTC' } };
  };
  // The turn that makes the routine never ends, so its bot is busy until Adjutant stops, however long that takes.
  rig.model.script = ({ prompt, results }) => {
    if (prompt.includes('Sum up.')) return answered;
    return results.length ? { partial: 'It is made.' } : createSoon();
  };
  await (await rig.ask('Make a digest')).waitForText('Routine created');
  await rig.instance.stop();
  await until('the run to be late', () => Date.now() > due + 10_000);
  await rig.instance.start();

  const runs = () => rig.model.requests.filter(({ prompt }) => prompt.includes('Sum up.'));
  await until('the model to be asked', () => runs().length);
  await rig.instance.killAndAwaitRestart('services');
  answer({ text: 'All is well.' });
  const [heading] = await headingsOf('Digest');
  await new ThreadView(rig.instance, 'dm-ada', heading.ts).waitForText('All is well.');
  const home = await until('the outcome', async () => {
    const view = JSON.stringify(await rig.playground.openHomeTab('ada', 'Bots'));
    return view.includes('The last run succeeded') && view;
  });
  expect(home).not.toContain('Due.');
  expect(await headingsOf('Digest')).toMatchObject([{ text: expect.stringContaining('running late') }]);
  expect(runs()[0].prompt).toContain('It is late');
});
