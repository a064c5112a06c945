import { describe, expect, test } from '@jest/globals';
import { callToRepeat } from '../../services/playground/src/model/demos/access.js';
import { chooseAccess, codeIn, command, isCallCard } from '../support/access.js';
import { exportOf } from '../support/job.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { useScripted } from '../support/scripted.js';

// Every card parks its turn at once.
const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

const create = (path, file_text) => ({ tool: 'create', input: { path, file_text } });
const view = (path) => ({ tool: 'view', input: { path } });
const HANDOFF = { project: 'nowhere', title: 'Footer', request: 'Add one', acceptance: 'It is there' };

/** Each turn takes the next list of steps, and then says what they gave. A step may depend on the turn's prompt. */
function play(...turns) {
  let turn = -1;
  rig.model.script = ({ prompt, results }) => {
    if (!results.length) turn++;
    const step = turns[turn]?.[results.length];
    return (typeof step === 'function' ? step(prompt) : step) ?? { text: `Turn ${turn} gave: ${results.join(' | ')}` };
  };
}
const cardsIn = async (thread) => (await thread.replies()).filter(isCallCard);
const lastPrompt = () => rig.model.requests.at(-1).prompt;

let workspace;

test('Auto, the default, runs commands, edits and tools with no card', async () => {
  const results = await rig.makeCalls([
    command('touch auto.txt && pwd'),
    ([here]) => create(`${(workspace = here.split('\n')[0])}/made.txt`, 'one'),
    { tool: 'send_to_project', input: HANDOFF },
  ]);
  expect(results).toEqual([
    expect.stringContaining('exit code 0'),
    expect.stringContaining('Created'),
    expect.stringContaining('no project called nowhere'),
  ]);
});

describe('Supervised', () => {
  test('reads freely, asks for even `ls`, and an approval covers one call once', async () => {
    await chooseAccess(rig.playground, 'Supervised');
    const append = command('echo x >> once.txt');
    play(
      [view(`${workspace}/made.txt`), { tool: 'list_projects', input: {} }, append],
      [callToRepeat, append],
      [command('ls')],
      [view(`${workspace}/once.txt`)],
    );
    const thread = await rig.ask('Go');
    expect(codeIn(await thread.answerNextCard())).toBe('echo x >> once.txt');
    // This second approval is not used, and `ls` is not what it allows.
    expect(codeIn(await thread.answerNextCard())).toBe('echo x >> once.txt');
    expect(codeIn(await thread.answerNextCard('Decline'))).toBe('ls');
    await thread.waitForText('Turn 3 gave');
    expect(lastPrompt()).toContain('Your command was declined');
    expect(rig.model.requests.at(-1).results[0].match(/x/g)).toHaveLength(1);
    expect(JSON.stringify((await exportOf(rig.instance)).approvals)).not.toContain('once.txt');

    // The unused approval lapsed with its turn.
    play([append]);
    await thread.say('Again');
    expect(codeIn(await thread.nextCard())).toBe('echo x >> once.txt');
  });

  test('an edit shows its diff, and other contents need another card', async () => {
    const path = `${workspace}/edited.txt`;
    play([create(path, 'safe\u202E')], [create(path, 'other')], [callToRepeat, view(path)]);
    const thread = await rig.ask('Go');
    expect(codeIn(await thread.answerNextCard())).toContain('+safe⟦U+202E⟧');
    expect(codeIn(await thread.answerNextCard())).toContain('+other');
    expect((await thread.waitForText('Turn 2 gave')).text).toMatch(/Created[^]*other/);
  });

  test('a tool is held outside the computer, but not for bad arguments, nor when it has its own card', async () => {
    const pullRequest = { title: 'A', body: '', repo: 'acme/shop', head: 'unpushed' };
    play(
      [
        { tool: 'send_to_project', input: { project: 'shop' } },
        { tool: 'create_pull_request', input: pullRequest },
        { tool: 'send_to_project', input: HANDOFF },
      ],
      [callToRepeat],
    );
    const thread = await rig.ask('Go');
    expect(JSON.parse(codeIn(await thread.answerNextCard()))).toEqual(HANDOFF);
    await thread.waitForText('no project called nowhere');
    expect(await cardsIn(thread)).toHaveLength(1);
  });

  test('of several calls in one step, one gets a card and the approved one runs to its end', async () => {
    const step = {
      calls: [command('echo a >> both.txt'), command('echo a >> both.txt'), view(`${workspace}/made.txt`)],
    };
    play([step], [step, undefined, undefined, view(`${workspace}/both.txt`)]);
    const thread = await rig.ask('Go');
    await thread.answerNextCard();
    await thread.waitForText('Turn 1 gave');
    const { results } = rig.model.requests.at(-1);
    expect(results.filter((result) => result.includes('one at a time'))).toHaveLength(1);
    expect(results[3].match(/a/g)).toHaveLength(1);
    expect(await cardsIn(thread)).toHaveLength(1);
  });

  test('a background command asks too, and its approval holds', async () => {
    // One that ended would wake the bot during a later test.
    const { tool, input } = command('sleep 600');
    play([{ tool, input: { ...input, mode: 'async' } }], [callToRepeat]);
    const thread = await rig.ask('Go');
    expect(codeIn(await thread.answerNextCard())).toBe('sleep 600');
    await thread.waitForText('Turn 1 gave');
    expect(await cardsIn(thread)).toHaveLength(1);
  });

  test("a sub-agent's command asks too", async () => {
    const task = { agent_type: 'general-purpose', name: 'helper', description: 'Help', prompt: 'Help out' };
    play([{ tool: 'task', input: task }], [command('echo from-below')], [callToRepeat]);
    const thread = await rig.ask('Go');
    expect(codeIn(await thread.answerNextCard())).toBe('echo from-below');
    await thread.waitForText('Turn 2 gave: from-below');
  });

  test('a command of 2,950 characters full of & and < is shown whole, and its card settles', async () => {
    const text = `echo '${'&<'.repeat(1467)}x' | wc -c`;
    expect(text).toHaveLength(2950);
    play([command(text)], [callToRepeat]);
    const thread = await rig.ask('Go');
    const card = await thread.answerNextCard();
    await thread.waitForText('Turn 1 gave: 2936');
    const settled = await thread.waitFor((message) => message.ts === card.ts && !buttonLabels(message).length);
    expect(contentOf(settled)).toContain('Approved by');
    expect(codeIn(settled)).toBe(text);
  });

  test('a longer one is all in the thread before Approve is, and one too long to show gets no card', async () => {
    const text = `echo ${'0123456789'.repeat(2000)}`;
    play([command(text.repeat(5)), command(text)]);
    const thread = await rig.ask('Go');
    await thread.nextCard();
    expect(codeIn(...(await thread.replies()))).toBe(text);
    expect(rig.model.requests.at(-1).results[0]).toContain('too long to be approved');
  });
});

test('Auto-accept edits changes files and runs reading commands, and asks for the rest', async () => {
  await chooseAccess(rig.playground, 'Auto-accept edits');
  const free = [create(`${workspace}/free.txt`, 'one'), command('ls'), command('cat /usr/lib/os-release')];
  play([...free, command('echo a > f')], [command('ls'), callToRepeat, { tool: 'send_to_project', input: HANDOFF }]);
  const thread = await rig.ask('Go');
  expect(codeIn(await thread.answerNextCard())).toBe('echo a > f');
  expect(contentOf(await thread.nextCard())).toContain('send_to_project');
  expect(rig.model.requests.at(-1).results).toEqual([
    expect.stringContaining('free.txt'),
    expect.stringContaining('exit code 0'),
  ]);
});

test('Full access still asks before a push', async () => {
  await chooseAccess(rig.playground, 'Full access');
  const push = 'git clone -q https://github.com/acme/shop && cd shop && git commit -q --allow-empty -m Try';
  play([command(`${push} && git push origin HEAD:refs/heads/try`)]);
  const thread = await rig.ask('Go');
  expect(contentOf(await thread.nextCard())).toContain('Push to acme/shop');
  expect((await rig.playground.repo()).branches).not.toHaveProperty('try');
});
