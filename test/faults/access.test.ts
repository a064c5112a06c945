import { beforeAll, expect, test } from '@jest/globals';
import { chooseAccess, codeIn, command, isCallCard } from '../support/access.js';
import { useScripted } from '../support/scripted.js';

// A GPT model edits with `apply_patch`. Cards hold their calls for the usual time.
const rig = useScripted({ ADJUTANT_MODEL: 'gpt-5.4' });
beforeAll(() => chooseAccess(rig.playground, 'Supervised'));

function play(...steps) {
  rig.model.script = ({ results }) => steps[results.length] ?? { text: 'All done.' };
}
const results = () => rig.model.requests.at(-1).results;

test('a held command outlives kill -9 of the services with one card, and runs once', async () => {
  const append = command('echo x >> held.txt; wc -l < held.txt');
  // On a slow machine the hold may run out meanwhile, and then the approval's turn repeats the command.
  play(append);
  const thread = await rig.ask('Go');
  const card = await thread.nextCard();
  await rig.instance.killAndAwaitRestart('services');
  await rig.playground.waitForApp();
  await rig.playground.click('ada', card, 'Approve');
  await thread.waitForText('All done.');
  expect(results()).toEqual([expect.stringMatching(/^1\n/)]);
  expect((await thread.replies()).filter(isCallCard)).toHaveLength(1);
});

test('a patch of several files is one card, and is applied whole or not at all', async () => {
  const patch = '*** Begin Patch\n*** Add File: one.txt\n+1\n*** Add File: two.txt\n+2\n*** End Patch\n';
  const apply = { calls: [{ tool: 'apply_patch', input: patch }] };
  const look = { tool: 'glob', input: { pattern: '{one,two}.txt' } };
  play(apply, look, apply, look);
  const thread = await rig.ask('Go');
  expect(codeIn(await thread.answerNextCard('Decline'))).toBe(patch);
  await thread.answerNextCard();
  await thread.waitForText('All done.');
  expect(results()).toEqual([
    expect.stringContaining('Your edit was declined'),
    expect.not.stringContaining('one.txt'),
    expect.stringContaining('Added 2 file(s)'),
    expect.stringContaining('two.txt'),
  ]);
});

test('a message sent while a card holds its command is no answer, and the card still works', async () => {
  let made = false;
  rig.model.script = ({ prompt, results, messages }) => {
    const first = !made || (prompt.includes('was approved') && !results.length);
    made = true;
    if (first) return command('echo ran-$((40 + 2))');
    return { text: messages.some(({ content }) => content.includes('ran-42')) ? 'It ran.' : 'Not yet.' };
  };
  const thread = await rig.ask('Go');
  const card = await thread.nextCard();
  await thread.say('yes, approved');
  await rig.playground.waitForMessage('dm-ada', ({ text, reactions }) => text === 'yes, approved' && reactions?.length);
  expect(rig.model.requests.flatMap(({ results }) => results).join()).not.toContain('ran-42');
  await rig.playground.click('ada', card, 'Approve');
  await thread.waitForText('It ran.');
  expect((await thread.replies()).filter(isCallCard)).toHaveLength(1);
});
