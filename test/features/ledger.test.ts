import { expect, test } from '@jest/globals';
import { share } from '../support/files.js';
import { exportOf, ThreadView } from '../support/job.js';
import { playScript } from '../support/model.js';
import { buttonLabels, contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';

const rig = useScripted();

const inShop = (text, user = 'ada') => rig.ask(`<@adjutant> ${text}`, 'shop', user);
const threadOf = ({ channel, ts, thread_ts = ts }, user = 'ada') =>
  new ThreadView(rig.instance, channel, thread_ts, user);
const cardOf = (number, words = '', channel = 'shop') =>
  rig.playground.waitForMessage(
    channel,
    (one) => one.text.startsWith(`shop #${number} `) && contentOf(one).includes(words),
  );
const press = async (number, label, user = 'ada', channel = 'shop') =>
  rig.playground.click(user, await cardOf(number, label, channel), label);
const modalOf = (user, words) =>
  rig.playground.waitFor(
    `${words} in a modal`,
    async () => JSON.stringify((await rig.playground.views(user)).modal ?? ''),
    (modal) => modal.includes(words),
  );
/** For what is behind More. Resolves once the modal shows `then`. */
async function order(number, label, then, user = 'ada', channel = 'shop') {
  while ((await rig.playground.views(user)).modal) await rig.playground.closeModal(user);
  await press(number, 'More', user, channel);
  await modalOf(user, label);
  await rig.playground.clickInView(user, 'modal', label);
  await modalOf(user, then);
}
const abandon = (number, user = 'ada') => order(number, 'Abandon', 'It is abandoned', user);
const exported = async (number) => (await exportOf(rig.instance)).tasks.find((task) => task.number === number);
const setWorkersMax = (max) =>
  rig.playground.post('/github/commits', {
    ...{ user: 'ada', repo: 'acme/shop', branch: 'main', path: 'adjutant.project.yaml' },
    content: `commands:\n  setup: node scripts/setup.js\nworkers:\n  max: ${max}\n`,
  });
const isCoordinator = ({ tools }) => tools.includes('dispatch_worker');
const isJob = (request) => !isCoordinator(request) && !request.tools.includes('send_to_project');
const engineersStayBusy = () => {
  rig.model.script = (request) => (isJob(request) ? { partial: 'Working' } : playScript(request));
};
const whispered = (user, words) =>
  rig.playground.waitForMessage('shop', ({ ephemeral_to, text }) => ephemeral_to === user && text.includes(words));
async function reassign(number, person, channel = 'shop') {
  await order(number, 'Reassign', 'Give it to"', 'ada', channel);
  return rig.playground.submitModal('ada', { person });
}

test('tasks from one thread each get their own, and the queue shows and follows its order', async () => {
  await setWorkersMax(1);
  engineersStayBusy();
  let asked;
  await rig.makeCalls(
    ['One', 'Two', 'Three'].flatMap((title, index) => [
      { tool: 'create_task', input: { title } },
      { tool: 'dispatch_worker', input: { task: index + 1 } },
    ]),
    async (text) => (asked = await inShop(text)),
  );
  expect((await cardOf(1, 'The engineer is working')).thread_ts).toBe(asked.ts);
  await cardOf(2, 'next in line. The project runs one job at a time (`workers.max`)');
  const third = await cardOf(3, 'number 2 in line');
  expect(third.thread_ts).toBeUndefined();
  expect(buttonLabels(third)).toEqual(['Watch screen', 'Do this next', 'More']);
  await asked.waitForText('Task #3 (Three) has');

  await threadOf(third).say('Do this next');
  await threadOf(third).waitForText('Task #3 goes next.');
  await cardOf(3, 'next in line');
  await cardOf(2, 'number 2 in line');
  await press(2, 'Do this next', 'ben');
  await cardOf(2, 'next in line');
  await order(2, 'Normal priority', 'Do this next');
  await cardOf(2, 'number 2 in line');

  await abandon(1);
  await cardOf(3, 'The engineer is working');
  await cardOf(2, 'next in line');
  await setWorkersMax(2);
  await rig.makeCalls([{ tool: 'read_project_config', input: {} }], inShop);
  await cardOf(2, 'The engineer is working');
  await abandon(2);
  // Its card says so before it asks the model, and the next test's script would have it push.
  await rig.instance.until('the third engineer to be kept busy', () =>
    rig.model.requests.some((request) => isJob(request) && request.prompt.includes('Task #3:')),
  );
});

test('a reassigned task waits for its new requester, and then asks them', async () => {
  expect((await reassign(3, 'gus')).errors.person).toContain('not a member');
  await rig.playground.submitModal('ada', { person: 'ben' });
  const thread = threadOf(await cardOf(3, 'Take it on'), 'ben');
  await thread.waitForText('<@ben> Task #3 (Three) needs your input. This task has been given to you');
  const calls = (await rig.playground.messages('shop')).filter(({ text }) => text.includes('<@ben>'));
  expect(calls).toHaveLength(1);
  expect(await exported(3)).toMatchObject({ requester: 'ben', jobs: [{ status: 'stopped' }] });

  await press(3, 'Take it on', 'ben');
  const card = await thread.nextCard();
  await rig.playground.click('ben', card, 'Approve');
  await thread.nextCard();
  const { approvals } = await exportOf(rig.instance);
  expect(approvals.map(({ approver }) => approver)).toEqual(['ben', 'ben']);
});

test('Mark done is recorded as an override, and withdraws what waits', async () => {
  await press(3, 'More', 'gus');
  await rig.playground.waitForMessage('shop', ({ ephemeral_to }) => ephemeral_to === 'gus');
  await order(3, 'Mark done', 'It is done');
  expect(buttonLabels(await cardOf(3, 'Marked done by <@ada>'))).toEqual(['Watch screen']);
  expect(await exported(3)).toMatchObject({ status: 'done', override: { by: 'ada', at: expect.any(String) } });
  await rig.playground.waitFor(
    'no open card',
    () => rig.playground.messages('shop'),
    (all) => !all.some((one) => buttonLabels(one).includes('Approve')),
  );
});

test('no turn that was queued before Mark done reopens the task', async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  rig.model.script = async (request) => {
    if (!request.prompt.includes('Hold on')) return playScript(request);
    await released;
    return request.results[0]
      ? { text: request.results[0] }
      : { tool: 'update_task', input: { task: 4, status: 'open' } };
  };
  const holding = await inShop('Hold on');
  await rig.instance.until('the turn', () => rig.model.requests.some(({ prompt }) => prompt.includes('Hold on')));
  await rig.ask('Hand the shop project this: add a footer');
  await order(4, 'Mark done', 'It is done', 'ada', 'dm-ada');
  await cardOf(4, 'Marked done', 'dm-ada');
  release();
  await holding.waitForText('A member has marked task #4 done');
  await rig.makeCalls([], inShop);
  expect(rig.model.requests.filter(({ prompt }) => prompt.includes('New task #4'))).toEqual([]);
  expect(await exported(4)).toMatchObject({ status: 'done', jobs: [] });
});

test("a bot's files reach the engineer and the verifier, outside the clone, and only those meant", async () => {
  const seen = {};
  rig.model.script = (request) => {
    const { prompt, results, tools } = request;
    const paths = prompt.match(/\/\S+\.attachments\/\S+/g);
    if (!isJob(request) || !paths) return playScript(request);
    if (!results.length) return bash(`cat ${paths.join(' ')}; git status --porcelain`);
    seen[tools.includes('report_verdict') ? 'verifier' : 'engineer'] ??= results[0];
    return playScript({ ...request, results: results.slice(1) });
  };
  const thread = threadOf(await share(rig.playground, 'hello', [{ name: 'pay.txt', content: 'PRIVATE' }]));
  await thread.waitForText('scripted');
  const files = [{ name: 'spec.txt', content: 'SPEC' }];
  await share(rig.playground, 'Hand the shop project this: add a footer', files, { thread_ts: thread.ts });
  await cardOf(5, '1 file: spec.txt', 'dm-ada');
  await thread.answerNextCard();
  await thread.answerNextCard();
  await thread.waitForStage('Done');
  for (const output of [seen.engineer, seen.verifier]) {
    expect(output).toContain('SPEC');
    expect(output).not.toMatch(/PRIVATE|\?\?/);
  }
  await thread.waitForText('the verifier passed its head');
  const [status] = await rig.makeCalls([{ tool: 'handoff_status', input: {} }]);
  expect(JSON.parse(status).handoffs[0].lastReply).toContain('Task #5 is done');
});

test("files in a channel go with the task, and a follow-up's words and files reach the engineer at work", async () => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  rig.model.script = async (request) => {
    if (isJob(request)) return released.then(() => ({ text: 'Looked.' }));
    return request.prompt.includes('And this') ? { text: 'Noted.' } : playScript(request);
  };
  const where = { channel: 'shop' };
  const thread = threadOf(await share(rig.playground, '<@adjutant> add a footer', [{ name: 'first.txt' }], where));
  const prompts = () => rig.model.requests.filter(isJob).map(({ prompt }) => prompt);
  await rig.instance.until('the engineer', () => prompts().length);
  await share(rig.playground, 'And this', [{ name: 'second.txt' }], { ...where, thread_ts: thread.ts });
  await cardOf(6, '2 files: first.txt, second.txt');
  release();
  await cardOf(6, 'Needs your input');
  expect(prompts().flatMap((prompt) => prompt.match(/\w+\.txt/g) ?? [])).toEqual(['first.txt', 'second.txt']);
  expect(JSON.stringify(rig.model.requests.findLast(isJob).messages)).toContain('And this');
});

test('a task leaves a DM when it is reassigned, and its old thread follows it', async () => {
  engineersStayBusy();
  const thread = await rig.ask('Hand the shop project this: add a footer');
  await cardOf(7, 'The engineer is working', 'dm-ada');
  await reassign(7, 'ben', 'dm-ada');
  await thread.waitForText('changed hands');
  await thread.waitForText('Task #7 has been reassigned');
  await abandon(7, 'ben');
  await thread.waitForText('was abandoned');
});

test('what was said to the coordinator in a DM does not go with a task that leaves it', async () => {
  const inThread = (thread) => async (text) => (await thread.say(text), thread);
  rig.model.script = (request) => (isCoordinator(request) ? { text: 'Noted.' } : playScript(request));
  const earlier = (await exportOf(rig.instance)).tasks.length;
  const asked = await rig.ask('Hand the shop project this: add a footer');
  await cardOf(earlier + 1, 'Needs your input', 'dm-ada');
  await asked.say('Hand the shop project this: add a footer');
  const own = threadOf(await cardOf(earlier + 2, 'Needs your input', 'dm-ada'));
  await rig.makeCalls([{ tool: 'create_task', input: { title: 'Logo' } }], (text) => inThread(own)(`PRIVATE ${text}`));
  await reassign(earlier + 3, 'ben', 'dm-ada');
  await press(earlier + 3, 'Take it on', 'ben');
  const step = () => rig.model.requests.find(({ prompt }) => prompt.includes('has taken it over'));
  await rig.instance.until('its step', step);
  expect(JSON.stringify(step().messages)).not.toContain('PRIVATE');
});

test('`tasks` pages with no model, and shows an outsider nothing', async () => {
  await (await inShop('File tasks: a, Newest')).waitForText('Filed.');
  rig.model.requests.length = 0;
  await (await rig.ask('tasks')).waitForText('6 open tasks');
  const list = await (await inShop('tasks all')).waitForText('1 to 10 of 12 tasks');
  expect(contentOf(list)).toContain('Newest');
  while ((await rig.playground.views('ben')).modal) await rig.playground.closeModal('ben');
  await rig.playground.click('ben', list, 'Next');
  expect(JSON.stringify(await rig.playground.waitForView('ben', 'modal'))).toMatch(/11 to 12 of 12.*Two.*One/);

  await rig.ask('<@adjutant> tasks shop', 'general');
  await rig.playground.waitForMessage('general', ({ text }) => text.includes('Ask me in a DM'));
  await rig.playground.openHomeTab('ben', 'Settings');
  await rig.playground.closeModal('ben');
  await rig.playground.clickInView('ben', 'home', 'Leave');
  await inShop('tasks', 'ben');
  await rig.playground.waitForMessage(
    'shop',
    ({ ephemeral_to, text }) => ephemeral_to === 'ben' && /no projects/.test(text),
  );
  await rig.playground.click('ben', list, 'Next');
  await whispered('ben', 'There is no such project');
  expect(rig.model.requests).toEqual([]);
});
