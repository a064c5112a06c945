import type { KnownBlock } from '@slack/types';
import type { LoggedCall } from '#contracts';
import { clip } from '#platform';
import { button, buttons, context, richText, section, span } from './blocks.js';
import { CALL_LOG, type Modal } from './config.js';
import { MOST_OPTIONS, option, select } from './connector-forms.js';
import { infoModal } from './connectors.js';
import type { Page } from './home.js';
import { dateAndTime, escaped, mention, oneLine } from './text.js';
import { plain } from './workspaces.js';

export const LOG_ACTIONS = {
  newer: `${CALL_LOG}.newer`,
  older: `${CALL_LOG}.older`,
} as const;
export const CALLS_A_PAGE = 15;

/** A whole workspace, or one project of it. */
export interface LogScope {
  key: string;
  label: string;
  workspaceId: string;
  projectId?: string;
}

export type ShownCall = LoggedCall & { project?: string; taskNumber?: number };

const OUTCOMES: Record<LoggedCall['outcome'], string> = {
  succeeded: 'Succeeded',
  failed: 'Failed',
  refused: 'Refused',
  running: 'Running',
  unknown: 'No answer came',
};
const IDENTITIES: Record<LoggedCall['identity'], string> = {
  none: 'with no sign-in',
  workspace: "with the workspace's secret",
  personal: 'with their own account',
};

function outcomeOf({ outcome, isChange, approvalId }: LoggedCall): string {
  if (!isChange || outcome === 'refused') return OUTCOMES[outcome];
  const doubt = outcome === 'unknown' ? ', so it may have taken effect' : '';
  return `${OUTCOMES[outcome]}${doubt}  ·  A change, ${approvalId ? 'approved on a card' : 'with approval waived'}`;
}

function placeOf({ projectId, project, taskNumber }: ShownCall): string {
  if (!projectId) return 'Their bot';
  return project ? `${escaped(project, 100)}${taskNumber ? `, task #${taskNumber}` : ''}` : 'A deleted project';
}

function callRow(call: ShownCall): KnownBlock[] {
  const { connector, tool, at, personId, identity, run } = call;
  const name = [span(oneLine(connector), 'bold'), span('  '), span(clip(oneLine(tool), 200), 'code')];
  const facts = [dateAndTime(at), `${mention(personId)}, ${IDENTITIES[identity]}`, placeOf(call)];
  return [
    richText({ lines: [[...name, span(`  ·  ${outcomeOf(call)}`)]] }),
    context([...facts, `${run.kind} \`${run.id}\``].join('  ·  ')),
  ];
}

function picker(shown: LogScope, scopes: LogScope[]): KnownBlock {
  const first = scopes.slice(0, MOST_OPTIONS);
  const listed = first.includes(shown) ? first : [shown, ...first.slice(0, -1)];
  return select(
    'scope',
    'Calls of',
    listed.map(({ key, label }) => option(key, label)),
    shown.key,
  );
}

export function callLogModal(shown: LogScope, scopes: LogScope[], calls: ShownCall[], page: Page): Modal {
  const { number, from, to, total } = page;
  const turns = [
    ...(from > 0 ? [button('Newer', LOG_ACTIONS.newer, { value: `${shown.key}/${number - 1}` })] : []),
    ...(to < total ? [button('Older', LOG_ACTIONS.older, { value: `${shown.key}/${number + 1}` })] : []),
  ];
  const modal = infoModal('Connector calls', [
    picker(shown, scopes),
    ...(total ? calls.flatMap(callRow) : [section('No call has been made here.')]),
    context(`${total ? `${from + 1} to ${to} of ${total}, newest first. ` : ''}The log holds no arguments or results.`),
    ...(turns.length ? [buttons(...turns)] : []),
  ]);
  return { ...modal, callback_id: CALL_LOG, submit: plain('Show') };
}
