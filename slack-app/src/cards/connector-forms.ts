import type { InputBlock, KnownBlock, PlainTextOption } from '@slack/types';
import { connectorDigest, ConnectorAuth, MAX_CONNECTOR_TOKEN } from '#contracts';
import type { Connector, ConnectorPreset, WorkspaceView } from '#contracts';
import { clip } from '#platform';
import { context, section } from './blocks.js';
import type { Modal } from './config.js';
import { AUTH_LABELS, CONNECTOR_ACTIONS, titleOf } from './connectors.js';
import { escaped, link, oneLine } from './text.js';
import { plain } from './workspaces.js';

export const BY_URL = 'url';
export const MOST_OPTIONS = 100;

const SERVICES: Record<ConnectorPreset | typeof BY_URL, string> = {
  github: 'GitHub',
  'github-actions': 'GitHub Actions',
  jira: 'Jira',
  linear: 'Linear',
  notion: 'Notion',
  'google-workspace': 'Google Workspace',
  [BY_URL]: 'Another MCP server, by URL',
};

const FIELDS = {
  name: { label: 'Name', max: 40, hint: "What a project's config calls it. It cannot be changed later." },
  title: { label: 'Title', max: 80, hint: 'What people see.' },
  url: { label: 'URL', max: 1000, hint: 'Its Streamable HTTP address. It is kept for good, so leave out any secret.' },
  header: { label: 'Header', max: 100, hint: 'For a secret or token that does not go in Authorization: Bearer.' },
  clientId: { label: 'OAuth client id', max: 300, hint: "Your team's own, for a server that registers none itself." },
  clientSecret: { label: 'OAuth client secret', max: 1000, hint: 'It is never shown again.' },
  scopes: { label: 'OAuth scopes', max: 3000, hint: "With spaces between. Leave empty to ask for the server's own." },
  allowedTools: {
    label: 'Allowed tools',
    max: 3000,
    hint: 'Exact names, as Test lists them. Leave empty to allow all.',
  },
  token: { label: 'Token', max: MAX_CONNECTOR_TOKEN, hint: 'It shows as you type, and is never shown again.' },
} as const;

export const option = (value: string, label: string): PlainTextOption => ({
  value,
  text: plain(clip(oneLine(label), 75)),
});

function text(
  id: keyof typeof FIELDS,
  { initial, required, ...words }: { initial?: string; required?: boolean; label?: string; hint?: string } = {},
): InputBlock {
  const { label, hint, max } = { ...FIELDS[id], ...words };
  return {
    type: 'input',
    block_id: id,
    optional: !required,
    label: plain(label),
    hint: plain(hint),
    element: {
      type: 'plain_text_input',
      action_id: id,
      multiline: id === 'scopes' || id === 'allowedTools',
      max_length: Math.max(max, initial?.length ?? 0),
      ...(initial && { initial_value: initial }),
    },
  };
}

export const select = (id: string, label: string, options: PlainTextOption[], chosen?: string): InputBlock => ({
  type: 'input',
  block_id: id,
  label: plain(label),
  element: {
    type: 'static_select',
    action_id: id,
    options,
    initial_option: options.find(({ value }) => value === chosen),
  },
});

function waiver(isOn: boolean): InputBlock {
  const waived = option('yes', 'Let its tools make changes without a card');
  return {
    type: 'input',
    block_id: 'approvalWaived',
    optional: true,
    label: plain('Approval'),
    hint: plain('This holds for every member, and anything that an agent reads may prompt a change.'),
    element: { type: 'checkboxes', action_id: 'waived', options: [waived], ...(isOn && { initial_options: [waived] }) },
  };
}

const form = (title: string, submit: string, callback_id: string, about: object, blocks: KnownBlock[]): Modal => ({
  type: 'modal',
  title: plain(title),
  submit: plain(submit),
  close: plain('Cancel'),
  callback_id,
  private_metadata: JSON.stringify(about),
  blocks,
});

/** `requestId` makes a form that is sent twice add one connector. `name` is one that a project already declares. */
export interface Adding {
  requestId: string;
  workspaceId: string;
  name?: string;
}

export function pickServiceForm(adding: Adding, owned: WorkspaceView[]): Modal {
  const workspaces = owned.slice(0, MOST_OPTIONS).map(({ id, name }) => option(id, name));
  const services = Object.entries(SERVICES).map(([value, label]) => option(value, label));
  return form('Add a connector', 'Continue', CONNECTOR_ACTIONS.add, adding, [
    ...(owned.length > 1 ? [select('workspace', 'Workspace', workspaces)] : []),
    select('service', 'Service', services),
  ]);
}

const redirectNote = (callbackUrl: string): string =>
  `An OAuth client of your own needs the redirect URI \`${escaped(callbackUrl, 500)}\`.`;

export const googleForm = (adding: Adding, callbackUrl: string): Modal =>
  form('Add Google Workspace', 'Add', CONNECTOR_ACTIONS.saveGoogle, adding, [
    section(
      'This adds one connector each for Drive, Docs, Sheets, Slides and Calendar. First ' +
        link('https://developers.google.com/workspace/guides/configure-mcp-servers', 'turn on their MCP servers') +
        ` in a Google Cloud project, and make a client of the type Web application there. ${redirectNote(callbackUrl)}`,
    ),
    text('clientId', { required: true, hint: 'It ends in apps.googleusercontent.com.' }),
    text('clientSecret', { required: true }),
  ]);

function settingsFields(callbackUrl: string, held?: Connector, hasClientSecret = false): KnownBlock[] {
  const kinds = ConnectorAuth.options.toReversed().map((auth) => option(auth, AUTH_LABELS[auth]));
  return [
    text('title', { initial: held?.title }),
    text('url', { initial: held?.url, required: true }),
    select('auth', 'Sign-in', kinds, held?.auth),
    text('allowedTools', { initial: held?.allowedTools?.join('\n') }),
    waiver(held?.approvalWaived ?? false),
    { type: 'divider' },
    context(`Most servers need none of the rest. ${redirectNote(callbackUrl)}`),
    text('header', { initial: held?.header }),
    text('clientId', { initial: held?.clientId }),
    text(
      'clientSecret',
      hasClientSecret ? { hint: 'One is saved. Leave this empty to keep it for the same URL and client.' } : {},
    ),
    text('scopes', { initial: held?.scopes?.join('\n') }),
  ];
}

export const newConnectorForm = (adding: Adding, callbackUrl: string): Modal =>
  form('Add an MCP server', 'Add', CONNECTOR_ACTIONS.saveNew, adding, [
    text('name', { initial: adding.name, required: true }),
    ...settingsFields(callbackUrl),
  ]);

export function editConnectorForm(connector: Connector, callbackUrl: string, hasClientSecret: boolean): Modal {
  const about = { connectorId: connector.id, basedOn: connectorDigest(connector) };
  return form('Edit connector', 'Save', CONNECTOR_ACTIONS.edit, about, [
    section(
      `\`${connector.name}\`\nAnother URL, kind of sign-in, header or OAuth client deletes every credential for it.`,
    ),
    ...settingsFields(callbackUrl, connector, hasClientSecret),
  ]);
}

function tokenAdvice({ preset, auth }: Connector, githubUrl: string): string {
  if (auth === 'workspace') return "Every member's agents will act with this secret, so give it few rights.";
  if (preset === 'jira') return 'Give your email and an Atlassian API token, as `email:token`.';
  if (preset !== 'github' && preset !== 'github-actions') return 'Only agents that work for you will use it.';
  const make = link(`${githubUrl}/settings/personal-access-tokens/new`, 'Make a fine-grained token');
  return `${make} that can read your repos' ${preset === 'github' ? 'contents, issues and pull requests' : 'actions'}.`;
}

export function tokenForm(connector: Connector, githubUrl: string): Modal {
  const isShared = connector.auth === 'workspace';
  const about = { connectorId: connector.id, credentialsId: connector.credentialsId };
  const address = connector.url.replace(/^https?:\/\//, '');
  return form(isShared ? 'Set the secret' : 'Connect', 'Save', CONNECTOR_ACTIONS.connect, about, [
    section(`${titleOf(connector)}\n${tokenAdvice(connector, githubUrl)}`),
    text('token', { required: true, ...(isShared && { label: 'Secret' }) }),
    context(`It is sent only to \`${escaped(address, 1000)}\`, and no agent or computer ever sees it.`),
  ]);
}
