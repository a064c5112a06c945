import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { packageRoot, Settings, slackManifest } from '#platform';
import { checkSlackLive } from '../../services/cli/src/doctor/live-slack.js';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import { filesHolding } from '../support/files-holding.js';
import { Instance } from '../support/instance.js';
import { startTestPlayground, type TestPlayground } from '../support/playground.js';
import { createApp, startSetup } from '../support/setup.js';
import { enterCode } from '../support/sign-in.js';

// One home goes from the built-in playground to "real" services, which are a second playground. The tests run in order.
let real: TestPlayground;
let adjutant: Instance;
let bot: string, app: string;

beforeAll(async () => {
  real = await startTestPlayground();
  const { slack, github } = real.environment;
  [bot, app] = [slack.ADJUTANT_SLACK_BOT_TOKEN!, slack.ADJUTANT_SLACK_APP_TOKEN!];
  const { ADJUTANT_GITHUB_URL, ADJUTANT_COPILOT_API_URL } = github;
  const { ADJUTANT_SLACK_API_URL } = slack;
  adjutant = await Instance.create({ env: { ADJUTANT_SLACK_API_URL, ADJUTANT_GITHUB_URL, ADJUTANT_COPILOT_API_URL } });
});

afterAll(async () => {
  await adjutant?.remove();
  await real?.close();
});

const LINK = /^(http:\/\/127\.0\.0\.1:\d+\/\w{32})\n/m;

async function doctor(args: string[] = [], env = {}) {
  const { code, stdout } = await adjutant.attempt(['doctor', '--json', ...args], env);
  const { checks } = JSON.parse(stdout);
  const names = (wanted: string) => checks.filter(({ status }) => status === wanted).map(({ name }) => name);
  const failures = checks.filter(({ status }) => status === 'failed');
  return { code, failures, names, of: Object.fromEntries(checks.map((check) => [check.name, check])) };
}

test('the home is first used with its own playground', async () => {
  await adjutant.start();
  expect(adjutant.output.stdout).toContain('stands in for Slack, GitHub');
  await adjutant.stop();
});

test.each([
  [[], { ADJUTANT_HOME: join(packageRoot(), 'data/home') }, 'inside the git checkout'],
  [['--org-billed-copilot'], {}, 'needs --org'],
  [['--redo', 'all'], {}, '--redo must be one of slack, repo-app, sign-in-app'],
])('setup %j with %j is refused', async (args, env, cause) => {
  const { code, output } = await startSetup({ ...adjutant.env, ...env }, ...args).endInput();
  expect({ code, lines: output.trim().split('\n') }).toEqual({ code: 1, lines: [expect.stringContaining(cause)] });
});

test('setup checks pasted tokens, registers the repo app, and saves each step before it stops', async () => {
  const setup = startSetup(adjutant.env, '--org', 'acme', '--workflows', '--org-billed-copilot');
  const link = new URL(await setup.see(/(https:\/\/api\.slack\.com\/apps\?\S+)\n/));
  expect(JSON.parse(link.searchParams.get('manifest_json')!)).toEqual(slackManifest());

  await real.client.post('/slack/scopes', { scopes: ['chat:write'] });
  setup.type(`  "${bot}" `);
  setup.type('xapp-wrong');
  await setup.see(/Slack scopes: the bot token lacks app_mentions:read.*reinstall/);
  await setup.see(/Slack app token: Slack refuses it \(invalid_auth\)/);
  await real.client.post('/slack/scopes');
  setup.type(`'${app}' ${bot}`);

  const { action, manifest, address } = await createApp(await (await fetch(await setup.see(LINK))).text());
  expect(action).toContain('/github/organizations/acme/settings/apps/new?state=');
  expect(manifest).toMatchObject({ public: false, hook_attributes: { active: false } });
  expect(manifest.default_permissions).toEqual({
    ...{ contents: 'write', pull_requests: 'write', issues: 'write', checks: 'write', actions: 'read' },
    ...{ metadata: 'read', statuses: 'read', workflows: 'write', copilot_requests: 'write' },
  });
  expect((await fetch(address.replace(/state=\w+/, 'state=other'))).status).toBe(400);
  expect((await fetch(address)).status).toBe(200);

  await setup.see(LINK);
  setup.type('0'.repeat(40));
  const { code, output } = await setup.endInput();
  expect(code).toBe(1);
  expect(output).toContain('GitHub refuses the code');
  for (const token of [bot, app]) expect(output).not.toContain(token);
});

test('a second run does what is missing, from a browser on another machine', async () => {
  const setup = startSetup(adjutant.env);
  await setup.see(/Slack app: already set\n.*repos: already set/);
  await setup.see(/acme will own it.*\n.*--no-org/);
  const { action, manifest, address } = await createApp(decodeURIComponent(await setup.see(/data:text\/html,(\S+)\n/)));
  expect(action).toContain('/organizations/acme/');
  expect(manifest.default_permissions).toEqual({});
  setup.type(address.replace(/state=\w+/, 'state=other'));
  await setup.see(/its state differs/);
  setup.type(` ${address} `);

  const settingsPage = await setup.see(/Tick Enable Device Flow and save, at (\S+)\n/);
  setup.type();
  await setup.see(/Not yet: it is off/);
  await fetch(settingsPage, { method: 'POST', body: new URLSearchParams({ deviceFlow: 'on' }) });
  setup.type();
  await fetch(await setup.see(/not installed\.\n.* at (\S+)\n/), { method: 'POST' });
  setup.type();
  expect(await setup.endInput()).toEqual({ code: 0, output: expect.stringContaining('installed on acme') });
  expect(statSync(join(adjutant.home, 'settings.json')).mode & 0o777).toBe(0o600);
});

test('redoing a step keeps what was saved until the new answer passes', async () => {
  const before = readFileSync(join(adjutant.home, 'settings.json'), 'utf8');
  const setup = startSetup(adjutant.env, '--redo', 'slack');
  setup.type('xoxb-wrong xapp-wrong');
  expect(await setup.endInput()).toEqual({ code: 1, output: expect.stringContaining('the input ended before') });
  expect(readFileSync(join(adjutant.home, 'settings.json'), 'utf8')).toBe(before);
});

test('a wrong token, scope or permission stops the start with one line and its fix', async () => {
  const expectRefusal = async (line: RegExp, env = {}) => {
    const { code, stderr } = await adjutant.attempt(['start'], env);
    expect({ code, lines: stderr.trim().split('\n') }).toEqual({ code: 1, lines: [expect.stringMatching(line)] });
  };
  await expectRefusal(/bot token: Slack refuses it.*--redo slack/, { ADJUTANT_SLACK_BOT_TOKEN: 'xoxb-wrong' });
  await expectRefusal(/GitHub key: .* refuses it for app 7.*--redo repo-app/, { ADJUTANT_GITHUB_APP_ID: '7' });

  const granted = { contents: 'write', pull_requests: 'write', issues: 'write', checks: 'write', actions: 'read' };
  await real.client.post('/slack/scopes', { scopes: slackManifest().oauth_config.scopes.bot.slice(1) });
  await real.client.post('/github/permissions', { ...granted, contents: 'read' });
  await expectRefusal(/lacks app_mentions:read\. Add.*lacks contents \(write\)\. Grant .*\/permissions/);
  await real.client.post('/slack/scopes');
  await real.client.post('/github/permissions', { ...granted, statuses: 'read' });
});

test('setup and doctor agree on a remembered flag, until it is taken back', async () => {
  const wayBack = 'adjutant setup --no-workflows --no-org-billed-copilot';
  expect(await startSetup(adjutant.env).endInput()).toEqual({ code: 1, output: expect.stringContaining(wayBack) });
  expect((await doctor()).failures).toMatchObject([
    { name: 'GitHub permissions', fix: expect.stringContaining(wayBack) },
  ]);
  const setup = startSetup(adjutant.env, '--no-org', '--no-workflows', '--no-org-billed-copilot');
  expect(await setup.endInput()).toEqual({ code: 0, output: expect.stringContaining('Adjutant is set up') });
});

test('a public URL for an existing app says once what to set on GitHub', async () => {
  const secret = real.environment.github.ADJUTANT_GITHUB_WEBHOOK_SECRET!;
  const { output } = await startSetup(adjutant.env, '--public-url', 'https://a.test/').endInput();
  for (const words of ['/settings/apps/', 'Tick Active', 'to https://a.test/github/webhooks', `Secret to ${secret}`])
    expect(output).toContain(words);
  expect(output).not.toContain('Adjutant is set up');
  expect(await startSetup(adjutant.env).endInput()).toEqual({ code: 0, output: expect.not.stringContaining(secret) });
});

test('while stopped, doctor goes on past a failure, and says that nobody is there to pay', async () => {
  const nowhere = `http://127.0.0.1:${await freePort()}`;
  const { code, failures, names, of } = await doctor([], { ADJUTANT_SLACK_API_URL: nowhere });
  expect(code).toBe(1);
  expect(failures).toMatchObject(
    ['Slack bot token', 'Slack app token'].map((name) => ({ name, fix: expect.stringContaining(nowhere) })),
  );
  expect(names('passed')).toEqual(expect.arrayContaining(['NATS', 'PostgreSQL', 'Computers', 'GitHub device flow']));
  expect(names('unchecked')).toEqual(['Slack events']);
  expect(of['Model turn']).toMatchObject({ status: 'skipped', detail: expect.stringContaining('nobody is signed in') });
});

test("it starts without the playground's people, through an outage at GitHub, and answers a DM", async () => {
  await real.client.post('/github/faults', { fault: 500, path: '/app' });
  await adjutant.start();
  expect(adjutant.output.stderr).toMatch(/GitHub key: .*Check that this machine reaches/);
  expect(adjutant.output.stdout).not.toContain('Playground');
  expect(existsSync(join(adjutant.home, 'set-aside/playground/nats'))).toBe(true);

  const { ts } = await real.client.say('ada', 'dm-ada', 'Hello');
  // The playground's ada was signed in, and would get no card.
  await enterCode(real.client, 'ada');
  await real.client.waitForMessage('dm-ada', ({ thread_ts, text }) => thread_ts === ts && text.includes('scripted'));
});

test("doctor --live passes on the signed-in person's seat, and leaves nothing behind", async () => {
  const { code, failures, names, of } = await doctor(['--live', '--channel', 'general', '--as', 'ADA']);
  expect({ code, failures, skipped: names('skipped') }).toEqual({ code: 0, failures: [], skipped: [] });
  expect(of['Model turn'].detail).toContain("ada's Copilot seat");
  expect(names('passed').filter((name) => name.startsWith('Live'))).toHaveLength(5);
  expect(await real.client.messages('general')).toEqual([]);
});

test('the live check names a card that Slack refuses, and deletes its message after a failure', async () => {
  await real.client.fault({
    method: 'blocks.validate',
    kind: 'error',
    error: 'invalid_blocks',
    containing: 'Which colour',
  });
  await real.client.fault({ method: 'chat.update', kind: 'error', error: 'cant_update_message', containing: 'Edited' });
  expect(await checkSlackLive(new Settings(real.environment.slack).slack!, 'general')).toMatchObject([
    { status: 'failed', detail: 'Slack refuses task with a question (invalid_blocks)' },
    { status: 'passed' },
    { status: 'failed', detail: expect.stringContaining('cant_update_message') },
  ]);
  expect(await real.client.messages('general')).toEqual([]);
});

test('no file of the home holds a secret in the clear, while a computer runs', () => {
  const { ADJUTANT_GITHUB_PRIVATE_KEY: pem, ADJUTANT_GITHUB_WEBHOOK_SECRET: webhookSecret } = real.environment.github;
  const passwords = Object.values(runningOn(adjutant.home)!.servers!).map((url) => new URL(url).password);
  const key = readFileSync(join(adjutant.home, 'secret.key'), 'utf8');
  const secrets = [key, bot, app, pem!.split('\n')[2]!, webhookSecret!, ...passwords];
  expect(filesHolding(adjutant.home, secrets)).toEqual([join(adjutant.home, 'secret.key')]);
  const [computer] = readdirSync(join(adjutant.home, 'computers'));
  expect(readdirSync(join(adjutant.home, 'computers', computer!, 'boot'))).not.toContain('credential');
});
