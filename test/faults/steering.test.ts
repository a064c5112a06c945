import { describe, expect, test } from '@jest/globals';
import { untilQuiet } from '../support/quiet.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

const inBackground = (command) => ({ tool: 'bash', input: { command, description: 'A long step', mode: 'async' } });
const timesSaid = (request, words) =>
  request.messages.filter(({ role, content }) => role === 'user' && content.includes(words)).length;

describe('across a restart', () => {
  const rig = useScripted();

  test('a steering message reaches the agent once, and a background command is still heard of', async () => {
    let answer;
    const answered = new Promise((resolve) => (answer = resolve));
    rig.model.script = ({ prompt, results }) => {
      if (prompt.includes('exit code 0')) return { text: 'It has ended.' };
      if (prompt.includes('in blue')) return { text: 'Blue it is.' };
      return results.length ? answered : inBackground('until [ -f dry ]; do sleep 0.05; done');
    };
    const thread = await rig.ask('Paint it');
    await until('the second step', () => rig.model.requests.length === 2);
    const { ts } = await thread.say('in blue');
    await rig.playground.waitForMessage('dm-ada', (one) => one.ts === ts && one.reactions?.length === 2);
    await rig.instance.killAndAwaitRestart('services');
    answer({ text: 'Red it is.' });
    await thread.waitForText('Blue it is.');

    await rig.makeCalls([bash('touch dry')]);
    await thread.waitForText('It has ended.');
    expect(
      timesSaid(
        rig.model.requests.findLast(({ prompt }) => prompt.includes('exit code 0')),
        'in blue',
      ),
    ).toBe(1);
  });

  test('an agent is woken to hear that a young command was lost', async () => {
    rig.model.script = ({ prompt, results }) => {
      if (prompt.includes('was lost')) return { text: 'I lost it.' };
      return results.length ? { text: 'Serving.' } : inBackground('sleep 76543');
    };
    const thread = await rig.ask('Serve it');
    await thread.waitForText('Serving.');
    await rig.instance.stop();
    await rig.instance.start();
    await thread.waitForText('I lost it.');
    expect(rig.model.requests.at(-1).prompt).toContain('sleep 76543');
  });
});

describe('an idle computer', () => {
  const rig = useScripted({ ADJUTANT_IDLE_SECONDS: '1', ADJUTANT_BACKGROUND_SECONDS: '2' });

  test('stops once its command is old. The next message wakes it, and brings the news', async () => {
    rig.model.script = ({ prompt, results }) => {
      if (prompt.includes('Still there?')) return { text: 'Awake again.' };
      return results.length ? { text: 'Serving.' } : inBackground('sleep 76543');
    };
    const thread = await rig.ask('Serve it');
    await thread.waitForText('Serving.');
    await until('the command to be lost', async () => {
      const answer = await (await rig.ask('status')).waitFor(() => true);
      return answer.text.includes('Nothing of yours');
    });
    // The news is left by a reaction to the loss.
    await untilQuiet(rig.instance);
    expect(rig.model.requests).toHaveLength(2);

    await thread.say('Still there?');
    await thread.waitForText('Awake again.');
    expect(rig.model.requests.at(-1).prompt).toMatch(/was lost[^]*sleep 76543[^]*Still there/);
  });
});
