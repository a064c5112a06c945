import { expect, test } from '@jest/globals';
import { filesHolding } from '../support/files-holding.js';
import { share } from '../support/files.js';
import { FOOTER_REQUEST } from '../support/job.js';
import { playScript } from '../support/model.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

// Every card parks its turn at once.
const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

const isEngineers = ({ tools }) => tools.includes('create_pull_request') && !tools.includes('send_to_project');

const MONTHS = 'Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec'.split(' ');

function expectOutsideTheLog(words) {
  const files = filesHolding(rig.instance.home, [words]).join('\n');
  expect(files).toContain('/streams/texts/');
  expect(files).not.toContain('/streams/events/');
}

async function asked(questions, channel = 'dm-ada') {
  rig.model.script = ({ prompt }) =>
    prompt.includes('question card') ? { text: 'Noted.' } : { tool: 'ask_user', input: { questions } };
  const thread = await rig.ask('<@adjutant> go ahead', channel);
  const card = await thread.waitForText(questions[0].question);
  const heard = async () => (await thread.waitForText('Noted.'), rig.model.requests.at(-1).prompt);
  return { thread, card, heard, answers: async () => JSON.parse(/^\{"answers".*/m.exec(await heard())[0]).answers };
}

test('a single choice is one tap, by its owner alone, and the card shows it', async () => {
  const { thread, card, answers } = await asked(
    [{ question: 'Which teapot?', options: ['Copper', 'Clay'] }],
    'general',
  );
  await rig.playground.click('ben', card, 'Copper');
  await rig.playground.waitForMessage('general', (one) => one.ephemeral_to === 'ben' && one.text.includes('Only the'));
  await rig.playground.click('ada', card, 'Clay');
  expect(await answers()).toEqual([{ question: 'Which teapot?', answer: 'Clay' }]);
  const settled = await thread.waitForText('Answered by <@ada>');
  expect(contentOf(settled)).toContain('Clay');
  expect(buttonLabels(settled)).toEqual([]);
  expectOutsideTheLog('Which teapot');
});

test('a reply with files is the answer, and one turn brings both', async () => {
  const { thread, heard } = await asked([{ question: 'Which logo?', type: 'text' }]);
  await share(rig.playground, 'This one', [{ name: 'logo.txt' }], { thread_ts: thread.ts });
  expect(await heard()).toMatch(/"answer":"This one"[^]*logo\.txt/);
});

test('several questions open a modal, and each answer arrives as its type', async () => {
  const { card, answers } = await asked([
    { question: 'Which months?', type: 'many', options: MONTHS },
    { question: 'Starting when?', type: 'one', options: MONTHS },
    { question: 'How many?', type: 'number' },
    { question: 'Gift wrap?', type: 'yes_no' },
    { question: 'Any message?', type: 'text' },
  ]);
  await rig.playground.click('ada', card, 'Answer…');
  await rig.playground.waitForView('ada', 'modal');
  expect(Object.values((await rig.playground.submitModal('ada', {})).errors)).toEqual([
    expect.stringContaining('Give an answer'),
  ]);
  await rig.playground.submitModal('ada', {
    ...{ 'q1-pick': ['Feb', 'Mar'], 'q1-pick-2': ['Dec'], 'q2-pick': 'Nov', 'q3-words': '1,200' },
    ...{ 'q4-pick': 'No', 'q4-comment': 'Too dear' },
  });
  expect(await answers()).toMatchObject([
    { answer: ['Feb', 'Mar', 'Dec'] },
    { answer: 'Nov' },
    { answer: 1200 },
    { answer: false, comment: 'Too dear' },
    { answer: null },
  ]);
});

test('a job hears why its push was declined, and the reason is not in the log', async () => {
  rig.model.script = playScript;
  const thread = await rig.ask(FOOTER_REQUEST);
  await rig.playground.click('ada', await thread.nextCard(), 'Decline with reason…');
  await rig.playground.waitFor(
    'the form',
    () => rig.playground.views('ada'),
    ({ modal }) => modal?.title.text === 'Decline',
  );
  await rig.playground.submitModal('ada', { Reason: 'Make it mauve' });
  await thread.waitForText('Reason: Make it mauve');
  const told = await until('the engineer to hear', () =>
    rig.model.requests.find((request) => isEngineers(request) && request.prompt.includes('Make it mauve')),
  );
  expect(told.prompt).toMatch(/was declined.*\s+Make it mauve/);
  expectOutsideTheLog('Make it mauve');
});
