import type { Connector } from '#contracts';
import type { Entry } from '../connectors/checklist.js';
import type { Modal } from './config.js';
import { editConnectorForm, googleForm, newConnectorForm, pickServiceForm, tokenForm } from './connector-forms.js';
import { callLogModal, CALLS_A_PAGE, type ShownCall } from './connector-log.js';
import { trialModal } from './connector-trial.js';
import {
  checklistCard,
  connectorRow,
  listFooter,
  privateChecklistCard,
  savedModal,
  voidedNotice,
} from './connectors.js';
import { pageOf } from './home.js';
import type { Sample } from './samples.js';

const owner = 'U0000000002';
const callback = 'https://adjutant.example.org/connectors/callback';
const adding = { requestId: 'request', workspaceId: 'acme' };
const owned = ['acme', 'labs'].map((id) => ({ id, name: id, owner, members: [owner] }));

export const sampleConnector = (fields: Partial<Connector> = {}): Connector => ({
  id: 'acme_1',
  workspaceId: 'acme',
  credentialsId: 'credentials',
  name: 'tracker',
  title: 'Tracker',
  url: 'https://mcp.example.org/mcp',
  auth: 'token',
  approvalWaived: false,
  ...fields,
});

export const sampleLoggedCall = (fields: Partial<ShownCall> = {}): ShownCall => ({
  id: 'call',
  workspaceId: 'acme',
  connectorId: 'acme_1',
  connector: 'tracker',
  tool: 'save_issue',
  personId: owner,
  identity: 'personal',
  projectId: 'shop',
  project: 'shop',
  run: { kind: 'turn', id: 'turn' },
  isChange: true,
  approvalId: 'card',
  at: '2026-01-05T09:00:00.000Z',
  outcome: 'succeeded',
  ...fields,
});

const connector = sampleConnector({ allowedTools: ['get_issue', 'save_issue'], approvalWaived: true });
const entry = { name: 'tracker', workspaceId: 'acme', owner, isOwner: true, neededBy: ['shop'] };
const voided = voidedNotice({ ...entry, isOwner: false, state: 'connect', stored: false, connector });
const entries: Entry[] = [
  { ...entry, state: 'not-defined' },
  { ...entry, state: 'reconnect', stored: true, connector },
  { ...entry, state: 'ready', stored: true, connector },
];
const tools = ['get_issue', 'save_issue', 'delete_issue'].map((name, index) => ({ name, readOnly: !index }));
const scope = { key: 'workspace:acme', label: 'All of acme', workspaceId: 'acme' };

const MODALS: Record<string, Modal> = {
  'choice of connector': pickServiceForm(adding, owned),
  'Google Workspace connector': googleForm(adding, callback),
  'new connector': newConnectorForm(adding, callback),
  'connector to edit': editConnectorForm(connector, callback, true),
  'saved connector': savedModal(entries.slice(1, 2), { voided: true }),
  "connector's token": tokenForm(sampleConnector({ preset: 'github' }), 'https://github.com'),
  'connector that answers': trialModal(connector, { ok: true, tools }),
  'connector that does not answer': trialModal(connector, { ok: false, problem: 'It took too long.' }),
  'connector calls': callLogModal(scope, [scope], [sampleLoggedCall()], pageOf(40, CALLS_A_PAGE, 1)),
};

export const CONNECTOR_SAMPLES: Sample[] = [
  { name: 'connectors', surface: 'home', blocks: [...entries.flatMap(connectorRow), listFooter()] },
  { name: 'connectors in a DM', surface: 'message', blocks: checklistCard(entries)[0].blocks ?? [] },
  { name: 'connectors in a channel', surface: 'message', blocks: privateChecklistCard()[0].blocks ?? [] },
  { name: 'voided credential', surface: 'message', blocks: voided[0].blocks ?? [] },
  ...Object.entries(MODALS).map(([name, { blocks }]): Sample => ({ name, surface: 'modal', blocks })),
];
