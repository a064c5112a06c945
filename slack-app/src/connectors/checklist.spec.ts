import { expect, test } from '@jest/globals';
import { expectValidCard, expectValidHome, expectValidView, forAll } from '../../../test/support/hostile.js';
import { hostileText } from '../../../test/support/hostile.js';
import { editConnectorForm, pickServiceForm, tokenForm } from '../cards/connector-forms.js';
import { callLogModal, CALLS_A_PAGE } from '../cards/connector-log.js';
import { trialModal } from '../cards/connector-trial.js';
import { checklistCard, checklistModal, connectorRow } from '../cards/connectors.js';
import { pageOf } from '../cards/home.js';
import { sampleConnector, sampleLoggedCall } from '../cards/sample-connectors.js';
import { checklistOf } from './checklist.js';

const workspaces = ['acme', 'labs'].map((id) => ({ id, name: id, owner: id === 'acme' ? 'ada' : 'ben' }));
const many = (length, make) => Array.from({ length }, (_, index) => make(index));

test("what a member's projects lack comes first, and a name means only its own workspace's connector", () => {
  const states = { docs: 'ready', extra: 'connect', jira: 'reconnect' };
  const entries = checklistOf('ada', {
    workspaces,
    projects: [
      { name: 'shop', workspaceId: 'acme', declared: ['Jira', 'jira', 'docs'] },
      { name: 'attic', workspaceId: 'acme', declared: ['jira'] },
      { name: 'lab', workspaceId: 'labs', declared: ['docs'] },
    ],
    connectors: Object.keys(states).map((name) => sampleConnector({ id: name, name })),
    access: Object.entries(states).map(([connectorId, state]) => ({ connectorId, state })),
  });
  expect(entries).toMatchObject([
    { name: 'jira', state: 'reconnect', neededBy: ['shop', 'attic'], isOwner: true },
    { name: 'docs', state: 'not-defined', neededBy: ['lab'], workspace: 'labs', isOwner: false },
    { name: 'extra', state: 'connect', neededBy: [] },
    { name: 'docs', state: 'ready', neededBy: ['shop'] },
  ]);
});

const anEntry = (fields) => ({ name: 'wiki', workspaceId: 'acme', owner: 'ada', neededBy: [], ...fields });

test.each([
  ['token', 'connect', false, ['Connect']],
  ['token', 'ready', false, ['Test', 'Replace token', 'Disconnect']],
  ['oauth', 'reconnect', false, ['Reconnect', 'Disconnect']],
  ['workspace', 'owner', false, []],
  ['workspace', 'ready', false, ['Test']],
  ['workspace', 'owner', true, ['Set secret', 'Edit', 'Delete']],
  ['workspace', 'ready', true, ['Test', 'Replace secret', 'Edit', 'Clear secret', 'Delete']],
])('%s, %s, owner %s: offers %j', (auth, state, isOwner, labels) => {
  const stored = state === 'ready' || state === 'reconnect';
  const row = connectorRow(anEntry({ state, stored, isOwner, connector: sampleConnector({ auth }) }));
  expect(row[2]?.elements.map(({ text }) => text.text) ?? []).toEqual(labels);
});

test("owners' and servers' words stay text, and the most of them fit", () => {
  forAll(hostileText(200), (words) => {
    const url = `https://${many(4, () => 'h'.repeat(60)).join('.')}/mcp`;
    const connector = sampleConnector({ title: words, url, allowedTools: ['gone'], approvalWaived: true });
    const neededBy = many(9, () => 'p'.repeat(100));
    const entry = anEntry({ state: 'ready', stored: true, isOwner: true, workspace: words, neededBy, connector });
    const entries = many(60, () => entry);
    const tools = many(500, (index) => ({ name: words, readOnly: index % 2 === 0 }));
    const scopes = many(120, (index) => ({ key: `project:${index}`, label: `Project ${words}` }));
    const calls = many(CALLS_A_PAGE, () => sampleLoggedCall({ tool: words }));
    const owned = many(120, (index) => ({ id: `w${index}`, name: words }));
    expectValidHome(connectorRow(entry));
    expectValidCard(checklistCard(entries));
    [
      checklistModal(entries),
      tokenForm(connector, 'https://github.com'),
      pickServiceForm({}, owned),
      trialModal({ ...connector, allowedTools: undefined }, { ok: true, tools }),
      trialModal(connector, { ok: false, problem: words.repeat(50) }),
      callLogModal(scopes[119], scopes, calls, pageOf(99, CALLS_A_PAGE, 1)),
      editConnectorForm({ ...connector, title: 't'.repeat(200) }, 'https://adjutant.test/callback', false),
    ].forEach(expectValidView);
  });
});

test('a test says what each tool would do, and points out an allowed name that matches none', () => {
  const tools = ['read', 'write', 'drop'].map((name) => ({ name, readOnly: name === 'read' }));
  const shown = (fields) => JSON.stringify(trialModal(sampleConnector(fields), { ok: true, tools }));
  expect(shown({ allowedTools: ['read', 'write', 'raed'] })).toMatch(
    /no such tool.*"raed".*run at once.*"read".*wait on a card.*"write".*Not allowed.*"drop"/,
  );
  expect(shown({ approvalWaived: true })).toContain('run without a card');
});
