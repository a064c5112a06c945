import { randomUUID } from 'node:crypto';
import { LLMock } from '@copilotkit/aimock';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { AddMember, BindChannel, BorrowAccessToken, ChooseBilling, Disconnect, DispatchJob } from '#contracts';
import {
  FileTask,
  FindOffer,
  FindPick,
  PickModel,
  RegisterPerson,
  ReportUsage,
  RequestSignIn,
  SignIn,
} from '#contracts';
import { Settings } from '#platform';
import { ApprovalsModule } from '../../services/approvals/src/index.js';
import { ComputersModule, stopAllComputers } from '../../services/computers/src/index.js';
import { GitHubModule } from '../../services/github/src/index.js';
import { SlackAppModule } from '../../slack-app/src/index.js';
import { startDoor } from '../support/door.js';
import { contentOf, startTestPlayground } from '../support/playground.js';
import { enterCode, signIn } from '../support/sign-in.js';
import { until } from '../support/until.js';

let door, playground, slack;
const plays = new Map();
const requests = [];

/** Takes one step after each tool result. The provider and Copilot both play it. */
function script(request) {
  requests.push(request);
  const steps = [...plays].findLast(([name]) => request.prompt.includes(name))?.[1] ?? [];
  const step = steps[request.results.length] ?? { text: 'Done.' };
  return typeof step === 'function' ? step(request) : step;
}

function named(steps) {
  const name = `play-${randomUUID()}`;
  plays.set(name, steps);
  return name;
}

beforeAll(async () => {
  // A form says "One moment" after two thirds of this, which must come before Copilot's listing gives up at 15 seconds.
  playground = await startTestPlayground({ script, ackSeconds: 12 });
  slack = playground.client;
  const services = { computers: ComputersModule, approvals: ApprovalsModule, github: GitHubModule };
  const environment = { ...playground.environment.github, ...playground.environment.slack };
  door = await startDoor({ ...services, 'slack-app': SlackAppModule }, environment);
  door.model.script = script;
  await door.send(new RegisterPerson('ben', { name: 'Ben' }));
  await door.send(new SignIn('ben', { github: { login: 'ben', id: 1002 } }));
  await door.send(new AddMember('acme', { personId: 'ben', by: 'ada' }));
  await door.send(new BindChannel('shop', { channel: 'shop', by: 'ada' }));
  await slack.waitForApp();
  await signIn(slack, 'ada');
});
afterAll(async () => {
  await door?.stop(() => stopAllComputers(new Settings({ ADJUTANT_HOME: door.home })));
  await playground?.close();
});

const BOT = { kind: 'bot', id: 'chief-ada' };
const GRANTED = { contents: 'write', issues: 'write', pull_requests: 'write' };
const shell = (command) => ({ tool: 'bash', input: { command, description: 'Run it' } });
const bill = (kind) => door.send(new ChooseBilling({ workspaceId: 'acme', kind, by: 'ada' }));
const pick = (user, choice) => door.send(new PickModel({ user, by: 'ada', pick: choice }));
const copilotCalls = async () => (await slack.get('/copilot/calls')).calls;
const lastCall = async () => (await copilotCalls()).at(-1);
const tokensToday = async () => (await door.send(new ReportUsage({ personId: 'ada' }))).own.today;

/** A shell command that calls the gateway's model route itself, with the turn's key from its proxy setting. */
function callAsAgent(fields) {
  const body = JSON.stringify({ ...fields, messages: [{ role: 'user', content: 'Hi' }] });
  return `node -e "const { origin, password } = new URL(process.env.http_proxy);
    const call = { method: 'POST', body: process.argv[1], headers: { authorization: 'Bearer ' + password } };
    fetch(origin + '/model/chat/completions', call).then((answer) => answer.text()).then(console.log)" '${body}'`;
}

/** Asks in Slack. Gives the turn's result, the message that ends its answer, and the quiet line under a reply. */
async function ask(steps = [], { channel = 'dm-ada', thread } = {}) {
  const text = `${channel === 'shop' ? '<@adjutant> ' : ''}${named(steps)}`;
  const { ts } = await slack.say('ada', channel, text, thread);
  const { turn } = await until('the turn', () => door.ended.find((ending) => ending.turn.messageTs === ts));
  const result = await door.resultOf(turn);
  // A slow turn's live line is a context block too.
  const isLast = ({ text, blocks }) =>
    result.status === 'failed' ? text.includes('could not finish') : /^On /.test(blocks?.at(-1).elements?.[0].text);
  const message = await slack.waitForMessage(
    channel,
    (one) => one.thread_ts === (thread ?? ts) && one.ts > ts && isLast(one),
  );
  return {
    ...result,
    message,
    line: result.status === 'finished' ? message.blocks.at(-1).elements[0].text : result.reason,
    where: { channel, thread: thread ?? ts },
  };
}

async function openForm(user, button) {
  await slack.openHomeTab(user, 'Settings');
  await homeShows(user, button);
  await slack.clickInView(user, 'home', button);
  return slack.waitForView(user, 'modal');
}
const homeShows = (user, text) =>
  slack.waitFor(
    text,
    () => slack.views(user),
    ({ home }) => JSON.stringify(home ?? {}).includes(text),
  );
const optionsFor = async (user) =>
  (await slack.views(user)).modal.blocks[0].element.options.map(({ text }) => text.text);

describe('a seat', () => {
  test('takes over a conversation from the provider, with its history, once the owner chooses so', async () => {
    const first = await ask([{ text: 'The first answer.' }]);
    expect([first.message.text, first.line]).toEqual(['The first answer.', "On the operator's provider  ·  scripted"]);
    expect(await copilotCalls()).toEqual([]);

    await openForm('ada', 'Change who pays');
    await slack.submitModal('ada', { choice: 'seat' });
    await homeShows('ada', "The asker's own Copilot seat");
    const before = await tokensToday();
    const long = `${'Long'.repeat(100)} `.repeat(15).trim();
    const second = await ask([{ text: long }], first.where);
    expect([second.message.text, second.line]).toEqual([long, "On ada's Copilot seat  ·  Auto"]);
    expect(await lastCall()).toMatchObject({ account: 'ada', model: 'claude-haiku-4.5' });
    expect(JSON.stringify(requests.at(-1).messages)).toContain('The first answer.');
    await until('the call to be counted', async () => (await tokensToday()).calls > before.calls);
  });

  test('keeps its token out of the computer, and holds Auto and its sub-agents to what Auto chose', async () => {
    await bill('seat');
    const task = { agent_type: 'explore', name: 'look', description: 'Look', mode: 'sync' };
    const { transcript } = await ask([
      shell(`echo "found $(grep -arlsE 'gh[ours]_[0-9a-f]{40}' ~ /tmp /proc/[0-9]*/environ | wc -l)"`),
      shell(callAsAgent({ model: 'gpt-5.4' })),
      { tool: 'task', input: { ...task, prompt: named([{ text: 'Nothing there.' }]) } },
    ]);
    expect((await door.send(new BorrowAccessToken({ personId: 'ada' }))).token).toMatch(/^gh[ours]_[0-9a-f]{40}$/);
    expect(transcript.slice(0, 3).map(({ output }) => output)).toEqual([
      expect.stringContaining('found 0'),
      expect.stringContaining('has not chosen that model'),
      expect.stringContaining('Nothing there.'),
    ]);
  });

  test('runs the model and effort picked in App Home, whatever the computer asks for', async () => {
    await bill('seat');
    await openForm('ada', "Change your bot's model");
    expect(await optionsFor('ada')).toEqual(['Auto (default)', 'Claude Haiku 4.5', 'Claude Sonnet 4.6', 'GPT-5.4']);
    await slack.submitModal('ada', { choice: 'Claude Sonnet 4.6' });
    expect(await optionsFor('ada')).toEqual(["The model's default", 'low', 'medium', 'high']);
    await slack.submitModal('ada', { choice: 'low' });
    await homeShows('ada', 'claude-sonnet-4.6, low effort');

    const { line, where } = await ask([shell(callAsAgent({ model: 'gpt-5.4', reasoning_effort: 'high' }))]);
    expect(line).toBe("On ada's Copilot seat  ·  claude-sonnet-4.6, low effort");
    const held = expect.objectContaining({ model: 'claude-sonnet-4.6', effort: 'low' });
    expect((await copilotCalls()).slice(-3)).toEqual([held, held, held]);

    await pick(BOT, { model: 'claude-haiku-4.5' });
    expect((await ask([], where)).message.text).toBe('Done.');
    expect(await lastCall()).toMatchObject({ model: 'claude-haiku-4.5' });
    expect(await lastCall()).not.toHaveProperty('effort');
  });

  test('runs a bot on GPT-5.4, which is offered a tool that is no function', async () => {
    await bill('seat');
    await pick(BOT, { model: 'gpt-5.4' });
    expect((await ask()).line).toBe("On ada's Copilot seat  ·  gpt-5.4");
  });

  test('that is slow to list its models gets "One moment", then the form, its next step or its refusal', async () => {
    const titled = (title) =>
      slack.waitFor(
        title,
        () => slack.views('ada'),
        ({ modal }) => modal?.title.text === title && modal,
      );
    async function slowly(act) {
      // The list is remembered by token, so get a new one.
      await door.send(new RequestSignIn('ada', { attemptId: randomUUID(), cardId: randomUUID(), again: true }));
      await enterCode(slack, 'ada');
      await slack.post('/copilot/hold', { held: true });
      try {
        await act();
        return await titled('One moment');
      } finally {
        await slack.post('/copilot/hold', { held: false });
      }
    }
    await bill('seat');
    await slack.openHomeTab('ada', 'Settings');
    await homeShows('ada', "Change your bot's model");
    const waiting = await slowly(() => slack.clickInView('ada', 'home', "Change your bot's model"));
    expect((await slack.waitForView('ada', 'modal')).id).toBe(waiting.id);

    await slowly(() => slack.submitModal('ada', { choice: 'Claude Sonnet 4.6' }));
    await titled('Ready');
    await slack.closeModal('ada');
    expect(await optionsFor('ada')).toContain('low');

    await slack.post('/github/plans', { user: 'ada', plan: 'free' });
    await slowly(() => slack.submitModal('ada', { choice: 'low' }));
    expect(contentOf(await titled('That did not work'))).toContain('is not offered');
    await slack.closeModal('ada');
    await slack.post('/github/plans', { user: 'ada', plan: 'business' });

    await slowly(() => slack.submitModal('ada', { choice: 'low' }));
    await titled('Done');
    await slack.closeModal('ada');
    expect((await slack.views('ada')).modal).toBeUndefined();
    expect(await door.send(new FindPick(BOT))).toMatchObject({ model: 'claude-sonnet-4.6', effort: 'low' });
  });

  test('gives way to a provider that lacks the model, and the thread is told once', async () => {
    await bill('seat');
    await pick(BOT, { model: 'gpt-5.4', effort: 'high' });
    await bill('provider');
    const first = await ask();
    expect(first.line).toContain("gpt-5.4 is not offered by the operator's provider, so this runs on scripted.");
    expect((await ask([], first.where)).line).toBe("On the operator's provider  ·  scripted");
    expect(door.model.requests.at(-1).model).toBe('scripted');
  });

  test('on a free plan runs on Auto, and with no plan or quota says so', async () => {
    await bill('seat');
    await pick(BOT, { model: 'gpt-5.4' });
    await slack.post('/copilot/quota', { account: 'ada', usedUp: true });
    expect((await ask()).message.text).toContain("The quota of ada's Copilot seat is used up");
    await slack.post('/copilot/quota', { account: 'ada', usedUp: false });

    await slack.post('/github/plans', { user: 'ada', plan: null });
    await signIn(slack, 'ada');
    expect((await ask()).message.text).toContain('ada has no Copilot plan');

    await slack.post('/github/plans', { user: 'ada', plan: 'free' });
    expect((await ask()).line).toContain("gpt-5.4 is not offered by ada's Copilot seat, so this runs on Auto.");
    expect((await door.send(new FindOffer({ user: BOT, by: 'ada' }))).models).toEqual([]);
    await slack.post('/github/plans', { user: 'ada', plan: 'business' });
    await pick(BOT, {});
  });

  test('that is revoked in mid-turn, or disconnected, ends the turn with a card to sign in', async () => {
    await bill('seat');
    const revoke = () => slack.post('/github/revocations', { user: 'ada' }).then(() => shell('true'));
    expect((await ask([revoke])).message.text).toContain('Your GitHub sign-in has ended');
    await slack.click('ada', await slack.waitForButton('dm-ada', 'Sign in again'), 'Sign in again');
    await enterCode(slack, 'ada');

    await door.send(new Disconnect('ada', {}, randomUUID()));
    expect((await door.resultOf(await door.startTurn())).reason).toContain('needs you to sign in with GitHub');
    await enterCode(slack, 'ada');
    expect((await ask()).status).toBe('finished');
  });
});

describe('the organisation', () => {
  test('is refused without the permission, with the fix, and to anyone but the owner', async () => {
    await bill('provider');
    await slack.post('/github/permissions', GRANTED);
    await openForm('ada', 'Change who pays');
    await slack.submitModal('ada', { choice: 'organisation' });
    expect(JSON.stringify((await slack.views('ada')).modal)).toContain('Copilot Requests: Read and write');
    await slack.closeModal('ada');
    await slack.closeModal('ada');
    await slack.post('/github/permissions', { ...GRANTED, copilot_requests: 'write' });
    await bill('organisation');
    await slack.post('/github/permissions', GRANTED);
    expect((await ask([], { channel: 'shop' })).message.text).toContain('Copilot Requests: Read and write');
    await slack.post('/github/permissions', { ...GRANTED, copilot_requests: 'write' });

    const byBen = door.send(new ChooseBilling({ workspaceId: 'acme', kind: 'organisation', by: 'ben' }));
    await expect(byBen).rejects.toMatchObject({ code: 'not-the-owner' });
    const bensPick = door.send(new PickModel({ user: BOT, by: 'ben', pick: {} }));
    await expect(bensPick).rejects.toMatchObject({ code: 'not-yours' });
  });

  test("pays for a coordinator on a member's pick, and never for a bot", async () => {
    await bill('organisation');
    await openForm('ben', "Change a project's model");
    expect(JSON.stringify((await slack.views('ben')).home)).not.toContain('Change who pays');
    await slack.submitModal('ben', { choice: 'shop: coordinator' });
    await slack.submitModal('ben', { choice: 'GPT-5.4' });
    await slack.submitModal('ben', { choice: 'xhigh' });
    expect(await door.send(new FindPick({ kind: 'jobs', id: 'shop' }))).toEqual({});

    expect((await ask([], { channel: 'shop' })).line.split('\n')).toEqual([
      "On acme's Copilot (organisation)  ·  gpt-5.4, xhigh effort",
      expect.stringMatching(/^Fetched main at \w{7}$/),
    ]);
    expect(await lastCall()).toMatchObject({ account: 'acme', model: 'gpt-5.4', effort: 'xhigh' });
    await ask();
    expect(await lastCall()).toMatchObject({ account: 'ada' });
  });

  test('gets a new token in the middle of a job, and nothing is repeated or lost', async () => {
    await bill('organisation');
    await pick({ kind: 'jobs', id: 'shop' }, { model: 'claude-sonnet-4.6' });
    const expire = () => slack.post('/github/tokens/expire').then(() => shell('echo once >> ~/count'));
    const detail = named([expire, shell('wc -l < ~/count'), { text: 'All of it.' }]);
    const task = { taskId: randomUUID(), requester: 'ada' };
    await door.send(new FileTask({ ...task, projectId: 'shop', title: 'Count', detail, conversationId: task.taskId }));
    await door.send(new DispatchJob({ ...task, jobId: randomUUID(), kind: 'engineer' }));
    const { turn } = await until('the job', () => door.ended.find((one) => one.turn.agent.taskId === task.taskId));

    const { status, transcript, reply } = await door.resultOf(turn);
    expect([status, reply, transcript.at(-2).output]).toEqual([
      'finished',
      'All of it.',
      expect.stringMatching(/^1\n/),
    ]);
    const calls = (await copilotCalls()).filter(({ account, model }) => account === 'acme' && model.includes('sonnet'));
    expect(calls.map(({ token }) => token === calls[0].token)).toEqual([true, false, false]);
    const { writes } = await slack.get('/github/log');
    expect(writes.findLast(({ body }) => body?.permissions?.copilot_requests).body).toEqual({
      repository_ids: [expect.any(Number)],
      permissions: { copilot_requests: 'write' },
    });
    const line = "Engineer  ·  On acme's Copilot (organisation)  ·  claude-sonnet-4.6";
    await slack.waitForMessage('shop', (message) => contentOf(message).includes(line));
  });
});

test.each([
  ['openai', '/v1', '/v1/chat/completions', 'authorization'],
  ['azure', '', '/openai/v1/chat/completions', 'api-key'],
  ['anthropic', '', '/v1/messages', 'x-api-key'],
])('a provider of kind %s is spoken to in its own way, and metered', async (kind, base, path, header) => {
  const provider = new LLMock({ host: '127.0.0.1', port: 0, auth: { apiKeys: ['the-key'] } });
  provider.on({ hasToolResult: true }, { content: `From ${kind}.` });
  provider.on({ userMessage: 'play-' }, { toolCalls: [{ name: 'list_projects', arguments: '{}' }] });
  const url = `${await provider.start()}${base}`;
  try {
    await bill('provider');
    await door.restart({ ADJUTANT_MODEL_KIND: kind, ADJUTANT_MODEL_URL: url, ADJUTANT_MODEL_KEY: 'the-key' });
    const before = await tokensToday();
    const { reply, transcript } = await ask();
    expect([transcript[0]?.output, reply]).toEqual([expect.stringContaining('acme/shop'), `From ${kind}.`]);
    const { headers, ...request } = provider.getLastRequest();
    expect(request).toMatchObject({ path, body: { model: 'scripted' } });
    expect(['authorization', 'api-key', 'x-api-key'].filter((name) => name in headers)).toEqual([header]);
    await until('the calls to be counted', async () => (await tokensToday()).calls >= before.calls + 2);
  } finally {
    await provider.stop();
  }
});
