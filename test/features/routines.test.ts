import { expect, test } from '@jest/globals';
import { ThreadView } from '../support/job.js';
import { playScript } from '../support/model.js';
import { contentOf } from '../support/playground.js';
import { untilQuiet } from '../support/quiet.js';
import { useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });

/** So that the routine never comes due by itself during a test. */
const FAR_MONTH = new Date().getUTCMonth() < 6 ? { number: 10, name: 'Oct' } : { number: 4, name: 'Apr' };

const idIn = (result) => JSON.parse(result).id;
const history = ({ messages }) => messages.map(({ content }) => content).join('\n');

async function pressInHome(label) {
  await rig.playground.openHomeTab('ada', 'Bots');
  await rig.playground.clickInView('ada', 'home', label);
}

const homeSays = (words) =>
  until(`App Home to say "${words}"`, async () =>
    JSON.stringify(await rig.playground.openHomeTab('ada', 'Bots')).includes(words),
  );

test('a bot makes a routine, whose run parks on a card and answers in a thread that its owner can carry on', async () => {
  const question = { tool: 'ask_user', input: { questions: [{ question: 'Include the attic?', type: 'yes_no' }] } };
  rig.model.script = ({ prompt }) => {
    if (prompt.includes('run of your routine')) return question;
    return { text: prompt.includes('Which ones') ? 'The red ones.' : 'Three boxes arrived.' };
  };
  const [refused, made] = await rig.makeCalls([
    { tool: 'create_routine', input: { name: 'Stock', prompt: 'Count the boxes.', cron: '0 0 31 4 *' } },
    {
      tool: 'create_routine',
      input: { name: 'Stock', prompt: 'Count the boxes.', cron: `0 7 1 ${FAR_MONTH.number} *` },
    },
    ([, made]) => ({ tool: 'edit_routine', input: { id: idIn(made), zone: 'sao paulo' } }),
    ([, made]) => ({ tool: 'control_routine', input: { id: idIn(made), action: 'run' } }),
  ]);
  expect(refused).toContain('never run');
  expect(made).toContain('Europe/London');
  const confirmation = await rig.playground.waitForMessage('dm-ada', ({ text }) => text.startsWith('Routine changed'));
  expect(contentOf(confirmation)).toMatch(
    new RegExp(`America/Sao_Paulo.*Next: (\\w+ 1 ${FAR_MONTH.name} \\d+ at 07:00(; )?){3}.*Count the boxes`, 's'),
  );

  const heading = await rig.playground.waitForMessage('dm-ada', ({ text }) => text.startsWith('Routine "Stock"'));
  const thread = new ThreadView(rig.instance, 'dm-ada', heading.ts);
  const card = await rig.playground.waitForButton('dm-ada', 'Yes', ({ thread_ts }) => thread_ts === heading.ts);
  expect(rig.model.requests.at(-1).tools).not.toContain('create_routine');
  await homeSays('waits for your answer');
  await rig.playground.click('ada', card, 'Yes');
  await thread.waitForText('Three boxes arrived.');
  await homeSays('The last run succeeded');

  await thread.say('Which ones?');
  await thread.waitForText('The red ones.');
  expect(history(rig.model.requests.at(-1))).toMatch(/Count the boxes[^]*Three boxes arrived/);
  expect(JSON.stringify(await rig.playground.openHomeTab('ada', 'Settings'))).toMatch(/Routine Stock: [1-9]/);
});

test('a check shows nothing until it has news, which its conversation then knows', async () => {
  let thread,
    isReady = false;
  rig.model.script = (request) => {
    if (!request.prompt.includes('deferred check "Build"')) return playScript(request);
    const calls = isReady
      ? [
          { tool: 'report_news', input: { news: 'Build 7 is **green**.' } },
          { tool: 'end_check', input: {} },
        ]
      : [{ tool: 'list_projects', input: {} }];
    return calls[request.results.length] ?? { text: 'Unseen words.' };
  };
  const check = { name: 'Build', prompt: 'Is it green?', after_minutes: 60 };
  const [tooOften] = await rig.makeCalls(
    [1, 5].map((every_minutes) => ({ tool: 'schedule_check', input: { ...check, every_minutes } })),
    async (text) => (thread = await rig.ask(`<@adjutant> ${text}`, 'general')),
  );
  expect(tooOften).toContain('every_minutes');
  expect(rig.model.requests.at(-1).tools).not.toContain('list_routines');
  await thread.waitForText('Check scheduled');
  const callsInThread = async () =>
    (await rig.playground.calls()).filter(
      (call) =>
        call.method !== 'chat.getPermalink' &&
        JSON.stringify(call).includes(thread.ts) &&
        call.method !== 'views.publish' &&
        // A timer may say once more that the thread is at rest.
        call.args.status !== 'active',
    );
  await untilQuiet(rig.instance);
  const before = (await callsInThread()).length;

  await pressInHome('Check now');
  await until('the check to end its turn', () =>
    rig.model.requests.some(({ prompt, results }) => prompt.includes('"Build"') && results.length),
  );
  isReady = true;
  await pressInHome('Check now');
  await thread.waitForText('Build 7 is **green**.');
  await until(
    'the check to go',
    async () => !JSON.stringify(await rig.playground.openHomeTab('ada', 'Bots')).includes('Check now'),
  );
  expect((await callsInThread()).slice(before).map(({ method }) => method)).toEqual(['chat.postMessage']);

  await rig.makeCalls([], async (text) => (await thread.say(text), thread));
  expect(history(rig.model.requests.at(-1))).toContain('Build 7 is **green**.');
  expect(JSON.stringify(await rig.playground.messages('general'))).not.toContain('Unseen');
});
