import { describe, expect, test } from '@jest/globals';
import { chooseAccess, codeIn } from '../support/access.js';
import { ThreadView } from '../support/job.js';
import { buttonLabels } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';
import { dial, linkFromHome, sessionFrom } from '../support/watching.js';

const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

const never = () => new Promise<never>(() => {});
const inBackground = (command, more = {}) => ({
  tool: 'bash',
  input: { command, description: 'A long step', mode: 'async', ...more },
});
const waitFor = (file) => `until [ -f ${file} ]; do sleep 0.05; done`;
const asked = (words) =>
  until(`the model to read "${words}"`, () => rig.model.requests.find(({ prompt }) => prompt.includes(words)));
const prompts = () => [...new Set(rig.model.requests.map(({ prompt }) => prompt))];
const textsOf = async (thread) => (await thread.replies()).map(({ text }) => text);
const marked = ({ channel, ts }, ...names) =>
  rig.playground.waitForMessage(
    channel,
    (one) => one.ts === ts && String(one.reactions?.map(({ name }) => name).sort()) === String(names.toSorted()),
  );

describe('a message during a turn', () => {
  test('steers it while a command runs, once, and shows that it did', async () => {
    const steps = [bash(waitFor('blue')), bash('touch blue')];
    rig.model.script = () => steps.shift() ?? { text: 'Blue it is.' };
    const thread = await rig.ask('Paint it red');
    await thread.waitFor(({ text }) => text.includes('Running a command'));
    const steer = await thread.say('No, in blue');
    await marked(steer, 'eyes', 'compass');
    await thread.waitForText('Blue it is.');
    expect(rig.model.requests[1].prompt).toContain('No, in blue');
    const said = rig.model.requests.at(-1).messages.filter(({ content }) => content.includes('in blue'));
    expect(said).toHaveLength(1);

    const { url, cookie } = await sessionFrom(await linkFromHome(rig.playground, 'ada'));
    const live = await dial(`${url}/live`, { cookie });
    await until('the transcript', () => JSON.stringify(live.news).includes('Blue it is.'));
    live.socket.close();
    const words = live.news.flatMap(({ entries = [] }) => entries).filter(({ kind }) => kind !== 'tool');
    // The model may answer once more, when the first command ends.
    expect(words.slice(0, 2)).toEqual([
      { kind: 'steer', text: 'No, in blue' },
      { kind: 'message', text: 'Blue it is.' },
    ]);
  });

  test("is queued when it is someone else's, and each person stops only their own", async () => {
    rig.model.script = ({ prompt }) => (prompt.includes('from ben') ? { text: 'Hello, Ben.' } : never());
    const thread = await rig.ask('<@adjutant> think hard', 'shop');
    await asked('think hard');
    await thread.say('<@adjutant> stop', 'ben');
    await rig.playground.waitForMessage(
      'shop',
      ({ ephemeral_to, text }) => ephemeral_to === 'ben' && text.includes('only they can stop'),
    );

    await marked(await thread.say('<@adjutant> a word from ben', 'ben'), 'eyes', 'hourglass_flowing_sand');
    await thread.say('<@adjutant> status', 'ben');
    expect((await thread.waitForText('1 message queued')).text).toContain('<@ada>');
    await thread.say('Stop!');
    await thread.waitForText('Stopped before I finished.');
    await thread.waitForText('Hello, Ben.');
  });
});

describe('stop', () => {
  test("by Slack's button ends the turn and what waits, and the agent learns of it with its next message", async () => {
    rig.model.script = ({ prompt }) => (prompt.includes('stop the server') ? { text: 'Which server?' } : never());
    const thread = await rig.ask('Think for ever');
    const request = await asked('Think for ever');
    await marked(await thread.say('and this too'), 'eyes', 'hourglass_flowing_sand');
    await thread.say(' *STATUS* ? ');
    await thread.waitForText('Working, for');
    await rig.playground.waitForCall('agents.sessions.setStatus', (call) => JSON.stringify(call).includes(thread.ts));

    await rig.playground.pressStop('ada', 'dm-ada', thread.ts);
    await thread.waitForText('Stopped before I finished. Dropped 1 queued message.');
    await request.closed;
    await thread.say('stop the server');
    await thread.waitForText('Which server?');
    expect(prompts()).toEqual([request.prompt, expect.stringMatching(/told you to stop[^]*stop the server/)]);
    expect((await textsOf(thread)).filter((text) => /stopped/i.test(text))).toHaveLength(1);
  });

  test('as a new DM withdraws a parked card and kills a command that outlived the parking, waking nobody', async () => {
    const push =
      'git clone -q https://github.com/acme/shop stop; cd stop; git commit -q --allow-empty -m Try; git push origin HEAD:stopped';
    rig.model.script = ({ results }) => (results.length ? bash(push) : inBackground('sleep 87654'));
    const thread = await rig.ask('Serve and push');
    const card = await thread.nextCard();
    await rig.playground.waitForOverview(({ sessions }) =>
      sessions.some(({ thread_ts, status }) => thread_ts === thread.ts && status !== 'processing'),
    );
    const status = await (await rig.ask('status')).waitForText('Waiting for you on 1 approval');
    expect(status.text).toContain('sleep 87654');

    await (await rig.ask('`stop`')).waitForText('Stopped your work in 1 thread.');
    await thread.waitForText('Withdrew 1 card. Ended 1 background command.');
    await thread.waitFor((message) => message.ts === card.ts && !buttonLabels(message).includes('Approve'));

    const gone = "while grep -qzx '876[5]4' /proc/[0-9]*/cmdline; do sleep 0.05; done";
    await rig.makeCalls([bash(gone)], async (text) => (await thread.say(text), thread));
    expect(prompts()).toEqual([
      expect.stringContaining('Serve and push'),
      expect.stringMatching(/cards were withdrawn.*commands were killed[^]*calls-/),
    ]);
  });
});

test('help, model and an idle stop or status need no model', async () => {
  const thread = await rig.ask('Help?');
  expect((await thread.waitForText('`model [NAME [EFFORT]]`')).text).toContain('`stop`');
  for (const [typed, answer] of [
    ['stop', 'nothing of yours to stop in this thread'],
    ['status', 'Nothing of yours is running'],
    ['MODEL', 'runs on *scripted*, the default'],
    ['model nonesuch', 'no model called nonesuch'],
    ['model scripted high', 'has no high effort'],
    ['model `Scripted`', 'Chief of Staff runs on *scripted*.'],
    ['model default', 'runs on *scripted*, the default.'],
  ]) {
    await thread.say(typed);
    await thread.waitForText(answer);
  }
  await (await ThreadView.start(rig.instance, '<@adjutant> model', 'shop', 'ben')).waitForText('coordinator runs on');
  expect(rig.model.requests).toEqual([]);
});

test('a background command wakes its agent once when it ends, unless that was within its turn', async () => {
  const steps = [
    inBackground(`${waitFor('built')}; echo all built; exit 3`),
    inBackground('echo quick', { shellId: 'quick' }),
    { tool: 'read_bash', input: { shellId: 'quick', delay: 20 } },
    inBackground('sleep 999', { shellId: 'server' }),
    { tool: 'stop_bash', input: { shellId: 'server' } },
  ];
  rig.model.script = ({ prompt }) =>
    prompt.includes('A background command of yours')
      ? { text: 'The build failed.' }
      : (steps.shift() ?? { text: 'It is building.' });
  const thread = await rig.ask('Build it');
  await thread.waitForText('It is building.');
  await rig.makeCalls([bash('touch built')]);
  await thread.waitForText('The build failed.');

  await rig.makeCalls([], async (text) => (await thread.say(text), thread));
  const told = rig.model.requests
    .at(-1)
    .messages.filter(({ role, content }) => role === 'user' && content.includes('background command'));
  expect(told.map(({ content }) => content)).toEqual([expect.stringMatching(/exit code 3[^]*<untrusted.*\nall built/)]);
});

test('a background command asks first, like any other, and runs once approved', async () => {
  await chooseAccess(rig.playground, 'Supervised');
  rig.model.script = ({ results }) => (results.length ? { text: 'It is under way.' } : inBackground('sleep 65432'));
  const thread = await rig.ask('Serve it');
  expect(codeIn(await thread.answerNextCard())).toBe('sleep 65432');
  await thread.waitForText('It is under way.');
  await thread.say('status');
  await thread.waitForText('In the background for');
});
