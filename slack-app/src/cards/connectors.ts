import type { Button, KnownBlock } from '@slack/types';
import type { Connector, ConnectorAuth } from '#contracts';
import { isMissing, type Entry } from '../connectors/checklist.js';
import { button, buttons, context, section, type Card, type Text } from './blocks.js';
import { CALL_LOG, type Modal } from './config.js';
import { counted, escaped, mention, oneLine } from './text.js';
import { confirmed, plain } from './workspaces.js';

export const CONNECTOR_ACTIONS = {
  list: 'connectors.list',
  add: 'connectors.add',
  define: 'connectors.define',
  saveGoogle: 'connectors.save-google',
  saveNew: 'connectors.save-new',
  edit: 'connectors.edit',
  delete: 'connectors.delete',
  connect: 'connectors.connect',
  disconnect: 'connectors.disconnect',
  test: 'connectors.test',
} as const;

export const AUTH_LABELS: Record<ConnectorAuth, string> = {
  oauth: 'Each member signs in (OAuth)',
  token: "Each member's own token",
  workspace: 'One secret for the workspace',
  none: 'No sign-in',
};

export const NO_CONNECTORS =
  "Connectors give agents tools from GitHub, Jira, Linear, Notion, Google or any MCP server. A workspace's owner adds them.";

const IN_A_MESSAGE = 8;
const IN_A_MODAL = 25;
const MOST_PROJECTS = 3;

type Defined = Exclude<Entry, { state: 'not-defined' }>;

export const titleOf = ({ title }: Connector): string => `*${escaped(oneLine(title), 120)}*`;
const hostOf = ({ url }: Connector): string => `\`${escaped(new URL(url).host, 200)}\``;
const valueOf = ({ id }: Connector): { value: string } => ({ value: id });

export const infoModal = (title: string, blocks: KnownBlock[]): Modal => ({
  type: 'modal',
  title: plain(title),
  close: plain('Close'),
  blocks,
});

function standingOf(entry: Entry): string {
  const askOwner = (what: string): string => (entry.isOwner ? '' : `. Ask ${mention(entry.owner)} to ${what}`);
  switch (entry.state) {
    case 'not-defined':
      return `:warning: Not defined${askOwner('add it')}`;
    case 'owner':
      return `:warning: ${entry.stored ? "The server refused the workspace's secret" : "Needs the workspace's secret"}${askOwner('set it')}`;
    case 'connect':
      return `${isMissing(entry) ? ':warning: ' : ''}Connect your own account`;
    case 'reconnect':
      return ':warning: Reconnect: the server no longer accepts your account';
    case 'ready':
      return ':white_check_mark: Ready';
  }
}

function needOf({ neededBy }: Entry): string {
  if (!neededBy.length) return 'No project declares it. Your bots can use it in DMs';
  const rest = neededBy.length - MOST_PROJECTS;
  return `Needed by ${escaped(neededBy.slice(0, MOST_PROJECTS).join(', '), 320)}${rest > 0 ? ` and ${rest} more` : ''}`;
}

const factsOf = (connector: Connector): string[] => [
  hostOf(connector),
  AUTH_LABELS[connector.auth],
  ...(connector.allowedTools ? [`${counted(connector.allowedTools.length, 'tool')} allowed`] : []),
  ...(connector.approvalWaived ? ['*Changes run without a card*'] : []),
];

/** The one press that takes this member nearer to Ready. */
function nextStepOf(entry: Entry): Button[] {
  if (entry.state === 'not-defined') {
    const value = `${entry.workspaceId}/${entry.name}`;
    return entry.isOwner ? [button('Define it', CONNECTOR_ACTIONS.define, { value, style: 'primary' })] : [];
  }
  const label = { connect: 'Connect', reconnect: 'Reconnect', owner: entry.isOwner && 'Set secret', ready: false }[
    entry.state
  ];
  if (typeof label !== 'string') return [];
  return [button(label, CONNECTOR_ACTIONS.connect, { ...valueOf(entry.connector), style: 'primary' })];
}

export const testButton = (connector: Connector, label = 'Test'): Button =>
  button(label, CONNECTOR_ACTIONS.test, valueOf(connector));

function upkeepOf({ connector, state, stored, isOwner }: Defined): Button[] {
  const { auth } = connector;
  const value = valueOf(connector);
  const isTheirs = stored && (auth !== 'workspace' || isOwner);
  const words = {
    oauth: { replace: 'Sign in again', drop: 'Disconnect', whose: 'Your sign-in' },
    token: { replace: 'Replace token', drop: 'Disconnect', whose: 'Your token' },
    workspace: { replace: 'Replace secret', drop: 'Clear secret', whose: "The whole workspace's secret" },
  }[auth === 'none' ? 'token' : auth];
  const title = titleOf(connector);
  const dropping = confirmed(words.drop, `${words.whose} for ${title} is deleted. Subscriptions that use it fail.`);
  const deleting = confirmed(
    'Delete',
    `Agents and subscriptions lose ${title}, and every credential for it is deleted.`,
  );
  return [
    ...(state === 'ready' ? [testButton(connector)] : []),
    ...(state === 'ready' && isTheirs ? [button(words.replace, CONNECTOR_ACTIONS.connect, value)] : []),
    ...(isOwner ? [button('Edit', CONNECTOR_ACTIONS.edit, value)] : []),
    ...(isTheirs ? [button(words.drop, CONNECTOR_ACTIONS.disconnect, { ...value, ...dropping })] : []),
    ...(isOwner ? [button('Delete', CONNECTOR_ACTIONS.delete, { ...value, ...deleting })] : []),
  ];
}

function rowOf(entry: Entry, offered: Button[]): KnownBlock[] {
  const connector = entry.state === 'not-defined' ? undefined : entry.connector;
  const where = entry.workspace ? [`In ${escaped(oneLine(entry.workspace), 100)}`] : [];
  return [
    section(`${connector ? `${titleOf(connector)}  ` : ''}\`${entry.name}\`  ·  ${standingOf(entry)}`),
    context([needOf(entry), ...where, ...(connector ? factsOf(connector) : [])].join('  ·  ')),
    ...(offered.length ? [buttons(...offered)] : []),
  ];
}

export const connectorRow = (entry: Entry): KnownBlock[] =>
  rowOf(entry, [...nextStepOf(entry), ...(entry.state === 'not-defined' ? [] : upkeepOf(entry))]);

/** A message or a modal is not drawn again, so it offers only what is harmless to press late. */
const shortRow = (entry: Entry): KnownBlock[] =>
  rowOf(entry, entry.state === 'ready' ? [testButton(entry.connector)] : nextStepOf(entry));

export const listFooter = (): KnownBlock =>
  buttons(button('Add connector', CONNECTOR_ACTIONS.add), button('Connector calls', CALL_LOG));

function summaryOf(entries: Entry[]): string {
  const missing = entries.filter(isMissing).length;
  if (!entries.length) return NO_CONNECTORS;
  return missing
    ? `Your projects still need ${counted(missing, 'connector')}.`
    : 'You have every connector that your projects need.';
}

function checklistBlocks(entries: Entry[], most: number): KnownBlock[] {
  const rest = entries.length - most;
  return [
    section(summaryOf(entries)),
    ...entries.slice(0, most).flatMap(shortRow),
    context(`${rest > 0 ? `${rest} more, and` : 'Changes and'} the log of calls are in my Home tab, under Tools.`),
  ];
}

export const checklistCard = (entries: Entry[]): Card<Text> => [
  { text: summaryOf(entries), blocks: checklistBlocks(entries, IN_A_MESSAGE) },
];

export const checklistModal = (entries: Entry[]): Modal =>
  infoModal('Your connectors', checklistBlocks(entries, IN_A_MODAL));

/** Others read a channel, and they may be in none of this person's workspaces. */
export function privateChecklistCard(): Card<Text> {
  const text = "Each person's connectors are shown to them alone.";
  return [{ text, blocks: [section(text), buttons(button('Show mine', CONNECTOR_ACTIONS.list))] }];
}

export function voidedNotice(entry: Defined): Card<Text> {
  const text = `${mention(entry.owner)} changed the address or sign-in of ${titleOf(entry.connector)}, so what you connected it with was deleted. Your agents and subscriptions cannot use it for now.`;
  return [{ text, blocks: [section(text), ...shortRow(entry)] }];
}

export function savedModal(entries: Entry[], { voided = false } = {}): Modal {
  const undeclared = entries.filter(({ neededBy }) => !neededBy.length).map(({ name }) => name);
  const declare = `To give it to a project, add \`connectors: [${undeclared.join(', ')}]\` to that project's config.`;
  return infoModal('Connector saved', [
    ...(voided ? [section(':warning: The earlier credentials were deleted, so everyone has to connect again.')] : []),
    ...entries.flatMap(shortRow),
    context(undeclared.length ? declare : 'Agents get it from their next turn.'),
  ]);
}
