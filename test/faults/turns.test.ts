import { expect, test } from '@jest/globals';
import { untilQuiet } from '../support/quiet.js';
import { useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

const rig = useScripted();

test('a follow-up resumes the session, also after a restart, and another thread has its own', async () => {
  const history = () =>
    rig.model.requests
      .at(-1)
      .messages.map(({ content }) => content)
      .join('\n');
  rig.model.script = ({ prompt }) => ({ text: `Noted ${/\w+$/.exec(prompt.trim())[0]}.` });
  const thread = await rig.ask('Remember apples');
  await thread.waitForText('Noted apples.');
  await thread.say('and pears');
  await thread.waitForText('Noted pears.');

  await rig.instance.stop();
  await rig.instance.start();
  await thread.say('and plums');
  await thread.waitForText('Noted plums.');
  await untilQuiet(rig.instance);
  expect(history()).toMatch(/apples[^]*Noted apples[^]*pears[^]*plums/);
  expect((await thread.replies()).map(({ text }) => text)).toEqual(['Noted apples.', 'Noted pears.', 'Noted plums.']);

  await (await rig.ask('Now figs')).waitForText('Noted figs.');
  expect(history()).not.toContain('apples');
});

test('a turn outlives kill -9 of the services, and is answered once', async () => {
  let answer;
  const answered = new Promise((resolve) => (answer = resolve));
  rig.model.script = () => answered;
  const thread = await rig.ask('Take your time');
  await until('the model to be asked', () => rig.model.requests.length);
  await rig.instance.killAndAwaitRestart('services');
  answer({ text: 'Here it is.' });
  await thread.waitForText('Here it is.');
  await untilQuiet(rig.instance);
  expect((await thread.replies()).map(({ text }) => text)).toEqual(['Here it is.']);
});

test('a message is answered after kill -9 of NATS', async () => {
  rig.model.script = () => ({ text: 'Still here.' });
  await rig.instance.killAndAwaitRestart('nats');
  await (await rig.ask('Are you there?')).waitForText('Still here.');
});

test('a tool call made while PostgreSQL restarts waits for it', async () => {
  const killThenCall = () => (
    process.kill(rig.instance.pidOf('postgres'), 'SIGKILL'),
    { tool: 'list_projects', input: {} }
  );
  const [projects] = await rig.makeCalls([killThenCall]);
  expect(projects).toContain('acme/shop');
});
