import type { Button, KnownBlock } from '@slack/types';
import { MAX_CONNECTION_VALUE, type CliRunView, type ConnectionField, type ConnectionView } from '#contracts';
import { button, buttons, context, section } from './blocks.js';
import type { Modal } from './config.js';
import { dateAndTime, escaped, link, oneLine } from './text.js';
import { confirmed, plain } from './workspaces.js';

export const CONNECTION_ACTIONS = {
  edit: 'connection.edit',
  save: 'connection.save',
  remove: 'connection.remove',
  runs: 'connection.runs',
  newerRuns: 'connection.newer-runs',
} as const;

export const RUNS_A_PAGE = 20;

const STANDINGS: Record<ConnectionView['state'], string> = {
  off: 'Off',
  on: ':white_check_mark: On',
  outdated: ':warning: Off until you edit it: it now needs other details',
  withdrawn: ':warning: No longer offered. Disconnect to delete what you saved',
};

const shown = (text: string, max = 300): string => escaped(oneLine(text), max);

function usesOf({ command, hasCheck }: ConnectionView): string {
  const uses = [command && `Your bots run \`${command}\` as you, in direct messages.`, hasCheck && 'Health checks it.'];
  return uses.filter(Boolean).join(' ');
}

export function connectionRow(connection: ConnectionView): KnownBlock[] {
  const { name: value, title, description, state } = connection;
  const edit = (label: string): Button => button(`${label} ${title}`, CONNECTION_ACTIONS.edit, { value });
  const warning = `What you saved for *${shown(title)}* is deleted. The token itself works until you revoke it there.`;
  const remove = button(`Disconnect ${title}`, CONNECTION_ACTIONS.remove, {
    value,
    ...confirmed('Disconnect', warning),
  });
  const text = section(
    `*${shown(title)}*  ·  ${STANDINGS[state]}\n${shown(description, 1000)} ${usesOf(connection)}`.trim(),
  );
  if (state === 'off') return [{ ...text, accessory: edit('Connect') } as KnownBlock];
  return [text, buttons(...(state === 'withdrawn' ? [] : [edit('Edit')]), remove)];
}

export const runsButton = (): KnownBlock => buttons(button('Connection runs', CONNECTION_ACTIONS.runs, { value: '0' }));

function inputOf(field: ConnectionField, { values, savedSecrets }: ConnectionView): KnownBlock {
  const { key, label, kind, multiline } = field;
  const saved = kind === 'secret' && savedSecrets.includes(key);
  const initial = kind === 'secret' ? undefined : (values[key] ?? field.default);
  const hint = saved ? 'Saved. Leave this empty to keep it.' : field.hint;
  return {
    type: 'input',
    block_id: key,
    optional: saved || field.optional,
    label: plain(label),
    ...(hint && { hint: plain(hint) }),
    element: {
      type: 'plain_text_input',
      action_id: 'text',
      multiline,
      max_length: MAX_CONNECTION_VALUE,
      ...(initial && { initial_value: initial }),
    },
  };
}

export function connectionForm(connection: ConnectionView): Modal {
  const { name, title, description, help, command, fields } = connection;
  const care = command
    ? "It is in a bot's computer while that bot works, so use one that expires and can do no more than is needed."
    : 'It stays on the server.';
  return {
    type: 'modal',
    title: plain(title),
    callback_id: CONNECTION_ACTIONS.save,
    private_metadata: name,
    submit: plain('Save'),
    close: plain('Cancel'),
    blocks: [
      section(`${shown(description, 1000)} ${usesOf(connection)}${help ? `\n${link(help, 'Get a token')}` : ''}`),
      ...fields.map((field) => inputOf(field, connection)),
      context(`A secret shows as you type, and never again. ${care}`),
    ],
  };
}

function runLine({ words, reads, at, exitCode, botId }: CliRunView, bots: Map<string, string>): KnownBlock {
  const outcome = exitCode === undefined ? 'No end recorded' : exitCode ? `:warning: Exit code ${exitCode}` : 'Done';
  const facts = [reads ? 'Reads' : '*May write*', outcome, shown(bots.get(botId) ?? 'A deleted bot'), dateAndTime(at)];
  return section(`\`${shown(words.join(' '), 1000)}\`\n${facts.join('  ·  ')}`);
}

/** `bots` gives names by id. */
export function runsModal(
  page: number,
  { runs, total }: { runs: CliRunView[]; total: number },
  bots: Map<string, string>,
): Modal {
  const pages = Math.ceil(total / RUNS_A_PAGE);
  const turns = [
    ...(page > 0 ? [button('Newer', CONNECTION_ACTIONS.newerRuns, { value: `${page - 1}` })] : []),
    ...(page < pages - 1 ? [button('Older', CONNECTION_ACTIONS.runs, { value: `${page + 1}` })] : []),
  ];
  return {
    type: 'modal',
    title: plain('Connection runs'),
    close: plain('Close'),
    blocks: [
      context('Each time that one of your bots ran a connected tool. Arguments are never kept here.'),
      ...(total ? runs.map((run) => runLine(run, bots)) : [section('Nothing has run yet.')]),
      ...(turns.length ? [context(`Page ${page + 1} of ${pages}`), buttons(...turns)] : []),
    ],
  };
}
