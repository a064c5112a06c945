import { randomUUID } from 'node:crypto';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { AddConnector, AddMember, AddPreset, CallConnector, connectorDigest, CreateWorkspace } from '#contracts';
import { DeleteConnector, EditConnector, FindConnector, ListConnectorAccess, ListConnectors } from '#contracts';
import { ListUsableConnectors, ReadProjectConfig, RemoveMember, SaveSettings, SetConnectorToken } from '#contracts';
import { ConnectorsModule } from '../../services/connectors/src/index.js';
import { McpClient } from '../../services/connectors/src/mcp/mcp-client.js';
import { aTurn } from '../support/examples.js';
import { startMcpMock } from '../support/mcp-mock.js';
import { runServices } from '../support/services.js';
import { startSlackApp } from '../support/slack-app.js';
import { until } from '../support/until.js';

const TOKEN = 'the-token-that-works';
let rig, slack, guarded, open;
beforeAll(async () => {
  [guarded, open] = await Promise.all([startMcpMock({ token: TOKEN }), startMcpMock()]);
  rig = await startSlackApp();
  slack = rig.slack;
  await send(new CreateWorkspace('labs', { name: 'labs', owner: 'dee' }));
});
afterAll(async () => {
  await rig?.stop();
  for (const server of [guarded, open]) server?.stop();
});

const send = (message) => rig.core.send(message);
const defined = (workspaceId = 'acme') => send(new ListConnectors({ workspaceId }));
const add = (name, settings = {}, { workspaceId = 'acme', by = 'ada', requestId = randomUUID() } = {}) =>
  send(
    new AddConnector({
      ...{ workspaceId, by, requestId, name },
      settings: { title: name, url: guarded.url, auth: 'token', ...settings },
    }),
  );
const refOf = ({ workspaceId, id }, by = 'ada') => ({ workspaceId, connectorId: id, by });
const edit = (connector, fields, by = 'ada') =>
  send(
    new EditConnector({
      ...refOf(connector, by),
      settings: { ...connector, ...fields },
      basedOn: connectorDigest(connector),
    }),
  );
const accessOf = async (connector, personId = 'ada') =>
  (await send(new ListConnectorAccess({ personId, connectors: [refOf(connector)] })))[0];

async function declare(names) {
  const { settings } = await send(new ReadProjectConfig({ projectId: 'shop' }));
  const text = `connectors: [${names}]`;
  await send(new SaveSettings({ projectId: 'shop', by: 'ada', text, basedOn: settings.version }));
}

const homeShows = (user, words: RegExp) =>
  until(`${user}'s Home to show ${words}`, async () => words.test(JSON.stringify((await slack.views(user)).home)));

/** Waits for these words in the modal, past the steps that a slow machine puts in between. */
const modalShows = (user, words: RegExp) =>
  until(`${user}'s modal to show ${words}`, async () => {
    const { modal } = await slack.views(user);
    const shown = JSON.stringify([modal?.title, modal?.blocks]);
    if (shown.includes('The next step is ready')) await slack.closeModal(user);
    return words.test(shown) && shown;
  });

async function closeModals(user) {
  while ((await slack.views(user)).modal) await slack.closeModal(user);
}

async function press(user, label) {
  await closeModals(user);
  await slack.openHomeTab(user, 'Tools');
  await slack.clickInView(user, 'home', label);
}

/** The form stays open. The reason is under the field, or on top of the form if it came late. */
async function expectRefused(user, values, field, reason: RegExp) {
  const { errors } = await slack.submitModal(user, values);
  if (errors) return expect(errors).toEqual({ [field]: expect.stringMatching(reason) });
  await modalShows(user, reason);
  await slack.closeModal(user);
}

async function pickService(service) {
  await press('ada', 'Add connector');
  await modalShows('ada', /Add a connector/);
  await slack.submitModal('ada', { service });
}

afterEach(async () => {
  for (const connector of await defined()) await send(new DeleteConnector(refOf(connector)));
  await declare('');
});

test('a declared name is defined by the owner, connected by a member, and kept current on their checklist', async () => {
  await slack.openHomeTab('ben', 'Tools');
  await declare('Wiki');
  await homeShows('ben', /`wiki`.*Not defined\. Ask <@ada> to add it.*Needed by shop/);

  await press('ada', 'Define it');
  await modalShows('ada', /"initial_value":"wiki"/);
  const form = { url: guarded.url, auth: 'token', allowedTools: 'read_note, raed' };
  await expectRefused('ada', { ...form, url: `${guarded.url}?token=x` }, 'url', /seems to hold a secret/);
  await expectRefused('ada', { ...form, name: 'my wiki' }, 'name', /letters, digits/);
  await slack.submitModal('ada', form);
  await modalShows('ada', /Connector saved/);
  await homeShows('ben', /Connect your own account.*2 tools allowed/);

  await press('ben', 'Connect');
  await modalShows('ben', /sent only to `127\.0\.0\.1/);
  await slack.submitModal('ben', { token: 'a-wrong-token' });
  await modalShows('ben', /did not pass the test/);
  await homeShows('ben', /no longer accepts/);

  await press('ben', 'Reconnect');
  await modalShows('ben', /sent only to/);
  await slack.submitModal('ben', { token: TOKEN });
  await modalShows('ben', /has 2 tools.*no such tool.*raed.*run at once.*read_note.*Not allowed.*write_note/);
  await homeShows('ben', /`wiki`.{0,30}Ready/);
  const [wiki] = await defined();
  expect(await accessOf(wiki, 'ada')).toMatchObject({ state: 'connect' });
  expect(JSON.stringify(await slack.calls())).not.toContain(TOKEN);

  await press('ben', 'Disconnect');
  await homeShows('ben', /Connect your own account/);
  await press('ada', 'Delete');
  await homeShows('ben', /Not defined/);
});

test('an edit keeps credentials unless the address changes, and a token form from before that is turned down', async () => {
  const wiki = await add('wiki');
  await send(new SetConnectorToken({ ...refOf(wiki), token: TOKEN }));
  await press('ada', 'Edit');
  await modalShows('ada', /Edit connector/);
  await slack.submitModal('ada', { approvalWaived: 'yes' });
  await modalShows('ada', /Connector saved.*Ready.*Changes run without a card/);

  await press('ben', 'Connect');
  await modalShows('ben', /sent only to/);
  await press('ada', 'Edit');
  await modalShows('ada', /Edit connector/);
  await slack.submitModal('ada', { url: open.url });
  await modalShows('ada', /everyone has to connect again.*Connect your own account.*without a card/);
  await expectRefused('ben', { token: TOKEN }, 'token', /has just changed/);
  expect(await accessOf(wiki, 'ben')).toMatchObject({ stored: false });
});

test("another path on the same host gets no member's token, and each who gave one is told", async () => {
  const wiki = await add('wiki', { title: 'Moved wiki' });
  for (const by of ['ada', 'ben']) await send(new SetConnectorToken({ ...refOf(wiki, by), token: TOKEN }));
  const moved = await edit(wiki, { url: `${guarded.origin}/another-tenant/mcp` });
  expect(await accessOf(moved, 'ben')).toMatchObject({ state: 'connect', stored: false });

  const notice = await slack.waitForMessage('dm-ben', ({ text }) => text.includes('Moved wiki'));
  expect(notice.text).toMatch(/<@ada> changed .* what you connected it with was deleted/);
  await closeModals('ben');
  await slack.click('ben', notice, 'Connect');
  await modalShows('ben', /sent only to `127[^`]*\/another-tenant\/mcp`/);
});

test("a client's secret is not lost to an edit unawares, nor refused after its connector is saved", async () => {
  await pickService('Another MCP server, by URL');
  await modalShows('ada', /Add an MCP server/);
  const form = { name: 'wiki', url: guarded.url, auth: 'oauth', clientId: 'ours' };
  await expectRefused('ada', { ...form, clientSecret: 'abc' }, 'clientSecret', /too short/);
  expect(await defined()).toEqual([]);
  await slack.submitModal('ada', { ...form, clientSecret: 'our-secret' });
  await modalShows('ada', /Connector saved/);

  await press('ada', 'Edit');
  await modalShows('ada', /One is saved/);
  await expectRefused('ada', { url: open.url }, 'clientSecret', /Give it again/);
  await slack.submitModal('ada', { url: open.url, clientSecret: 'our-secret' });
  await modalShows('ada', /Connector saved/);
  expect(await accessOf((await defined())[0])).toMatchObject({ hasClientSecret: true });
});

test("with a real Slack, the playground's GitHub opens only its MCP server to connectors", async () => {
  const { github: env } = rig.environment;
  const [github] = await send(new AddPreset({ workspaceId: 'acme', by: 'ada', requestId: 'mixed', preset: 'github' }));
  const { token } = await slack.post('/github/personal-tokens', { user: 'ada' });
  await send(new SetConnectorToken({ ...refOf(github), token }));
  const mixed = await runServices(rig.servers, { connectors: ConnectorsModule }, env, { passive: true });
  try {
    const list = (connector) => mixed.get(McpClient).listTools(connector, 'ada', { timeoutMs: 60_000 });
    expect(await list(github)).not.toEqual([]);
    for (const url of [open.url, env.ADJUTANT_GITHUB_API_URL]) {
      await expect(list({ ...github, url })).rejects.toThrow('ADJUTANT_CONNECTOR_HOSTS');
    }
  } finally {
    await mixed.close();
  }
});

test("the owner gives the workspace's secret, which makes it ready for everyone", async () => {
  await add('wiki', { auth: 'workspace' });
  await slack.openHomeTab('ben', 'Tools');
  await homeShows('ben', /Needs the workspace's secret\. Ask <@ada>/);
  await press('ada', 'Set secret');
  await modalShows('ada', /Set the secret/);
  await slack.submitModal('ada', { token: TOKEN });
  await modalShows('ada', /has 2 tools/);
  await homeShows('ben', /`wiki`.{0,30}Ready/);
});

test("the GitHub preset is added once, and works with a member's token", async () => {
  await declare('github');
  await press('ada', 'Define it');
  await modalShows('ada', /Connector saved/);
  await slack.clickInView('ada', 'modal', 'Connect');
  await modalShows('ada', /personal-access-tokens/);
  await slack.submitModal('ada', await slack.post('/github/personal-tokens', { user: 'ada' }));
  expect(await modalShows('ada', /run at once.*search_issues/)).not.toContain('wait on a card');

  const [github] = await defined();
  await edit(github, { url: github.url.replace('/readonly', '/') });
  await press('ada', 'Test');
  await modalShows('ada', /wait on a card.*add_issue_comment.*Always refused.*create_or_update_file/);

  await press('ada', 'Add connector');
  await modalShows('ada', /Add a connector/);
  await expectRefused('ada', { service: 'GitHub' }, 'service', /already has github/);
});

test("Google Workspace is five connectors on the team's own client, whose secret is not shown again", async () => {
  await pickService('Google Workspace');
  await modalShows('ada', /\/connectors\/callback/);
  await slack.submitModal('ada', { clientId: 'team-client', clientSecret: 'team-secret' });
  await modalShows('ada', /Connector saved/);
  const five = await defined();
  expect(five.map(({ clientId }) => clientId)).toEqual(Array(5).fill('team-client'));
  for (const one of five) expect(await accessOf(one)).toMatchObject({ hasClientSecret: true });

  await press('ada', 'Edit');
  expect(await modalShows('ada', /One is saved/)).not.toContain('team-secret');
  await slack.submitModal('ada', { title: 'Diary' });
  await modalShows('ada', /Connector saved.*Diary/);
  expect(await accessOf(five[0])).toMatchObject({ hasClientSecret: true });
});

test('`connectors` lists them in a DM, keeps them out of a channel, and gives a sign-in link in private', async () => {
  await add('diary', { auth: 'oauth' });
  await declare('diary');
  await slack.say('ben', 'dm-ben', 'Connectors');
  const list = await slack.waitForMessage('dm-ben', (message) => JSON.stringify(message).includes('`diary`'));
  expect(list.text).toBe('Your projects still need 1 connector.');

  await closeModals('ben');
  await slack.say('ben', 'shop', '<@adjutant> connectors');
  const card = await slack.waitForButton('shop', 'Show mine');
  expect(JSON.stringify(card)).not.toContain('diary');
  await slack.click('ben', card, 'Show mine');
  await modalShows('ben', /Your connectors.*diary/);
  await slack.clickInView('ben', 'modal', 'Connect');
  await modalShows('ben', /Sign in to diary.*Open in browser/);
});

test('a member pages through the log, and narrows it to one project', async () => {
  const { id: connectorId } = await add('notes', { url: open.url, auth: 'none' });
  await declare('notes');
  const call = { connectorId, tool: 'read_note', personId: 'ada', projectId: 'shop', input: {} };
  for (let index = 0; index < 16; index++) {
    await send(new CallConnector({ ...call, id: randomUUID(), run: { kind: 'subscription', id: `run-${index}` } }));
  }
  await press('ben', 'Connector calls');
  await modalShows('ben', /read_note.*Succeeded.*<@ada>, with no sign-in.*shop.*`run-15`.*1 to 15 of 16/);
  await slack.clickInView('ben', 'modal', 'Older');
  expect(await modalShows('ben', /`run-0`.*16 to 16 of 16/)).not.toContain('run-1');
  await slack.submitModal('ben', { scope: 'Project attic' });
  await modalShows('ben', /No call has been made here/);
});

test('only the owner changes them, an outsider learns nothing, and a repeated request adds one', async () => {
  const requestId = randomUUID();
  const wiki = await add('wiki', {}, { requestId });
  expect(await add('wiki', {}, { requestId })).toEqual(wiki);
  for (const [by, code] of [
    ['ben', 'not-the-owner'],
    ['dee', 'unknown-workspace'],
  ]) {
    await expect(add('other', {}, { by })).rejects.toMatchObject({ code });
    await expect(edit(wiki, { approvalWaived: true }, by)).rejects.toMatchObject({ code });
    await expect(send(new DeleteConnector(refOf(wiki, by)))).rejects.toMatchObject({ code });
    const preset = new AddPreset({ workspaceId: 'acme', by, requestId, preset: 'github' });
    await expect(send(preset)).rejects.toMatchObject({ code });
  }
  const found = send(new FindConnector({ connectorId: wiki.id, by: 'dee' }));
  await expect(found).rejects.toMatchObject({ code: 'unknown-connector' });
  expect(await defined()).toEqual([wiki]);
  await press('ben', 'Add connector');
  await modalShows('ben', /Only a workspace's owner/);
});

test("a project gets what it declares, GitHub nothing personal, and a bot its owner's in DMs only", async () => {
  await Promise.all([add('wiki'), add('shared', { auth: 'workspace' }), add('spare')]);
  await declare('Wiki, shared, absent');
  const usable = (fields) => send(new ListUsableConnectors({ turn: aTurn(fields) }));
  const aliases = async (fields) => (await usable(fields)).connectors.map(({ alias }) => alias);
  const agent = { kind: 'coordinator', projectId: 'shop' };

  expect(await aliases({ agent, requester: 'ben' })).toEqual(['wiki', 'shared']);
  expect(await aliases({ agent: { ...agent, projectId: 'attic' } })).toEqual([]);
  expect(await aliases({ agent, requester: 'dee' })).toEqual([]);
  const github = { repo: 'acme/shop', issue: 1 };
  expect(await aliases({ agent, github })).toEqual([]);
  const engineer = { ...agent, kind: 'engineer', taskId: 'task', jobId: 'job', resumed: false };
  expect(await usable({ agent: engineer, github })).toMatchObject({
    connectors: [{ name: 'shared' }],
    withheld: [
      { name: 'wiki', why: 'personal-on-github' },
      { name: 'absent', why: 'not-defined' },
    ],
  });
  expect(await aliases({ computerId: 'thread-1' })).toEqual([]);

  await add('wiki', {}, { workspaceId: 'labs', by: 'dee' });
  await send(new AddMember('labs', { personId: 'ada', by: 'dee' }));
  const [shared, spare, ...wikis] = await aliases({});
  expect([shared, spare, new Set(wikis).size]).toEqual(['shared', 'spare', 2]);
  await send(new RemoveMember('labs', { personId: 'ada', by: 'dee' }));
  expect(await aliases({})).toEqual(['shared', 'spare', 'wiki']);
});
