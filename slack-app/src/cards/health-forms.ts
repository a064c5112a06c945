import type { InputBlock, KnownBlock } from '@slack/types';
import { HEALTH_LIMITS, type HealthPart, type HealthReading, type HealthSubject, type ServiceAuth } from '#contracts';
import { clip } from '#platform';
import { plainSections, section, type Text } from './blocks.js';
import type { Modal } from './config.js';
import { withoutQuery } from './health-modals.js';
import { HEALTH_ACTIONS, ICONS, shownName, STATES } from './health.js';
import { LIMITS } from './limits.js';
import { escaped, oneLine } from './text.js';
import { plain } from './workspaces.js';

const { nameChars, urlChars, secretChars } = HEALTH_LIMITS;

const AUTH_LABELS: Record<ServiceAuth, string> = { none: 'None', bearer: 'Bearer token', header: 'A header' };

interface Typing {
  max: number;
  hint?: string;
  initial?: string;
  optional?: boolean;
  multiline?: boolean;
}

const typing = (id: string, label: string, { max, hint, initial, optional, multiline }: Typing): InputBlock => ({
  type: 'input',
  block_id: id,
  optional,
  label: plain(label),
  ...(hint && { hint: plain(hint) }),
  element: { type: 'plain_text_input', action_id: id, max_length: max, multiline, initial_value: initial },
});

/** `choices` are values with their labels. */
function choosing(id: string, label: string, choices: [string, string][], initial?: string): InputBlock {
  const options = choices.map(([value, text]) => ({ value, text: plain(clip(oneLine(text), 75)) }));
  const initial_option = options.find(({ value }) => value === initial) ?? options[0];
  return {
    type: 'input',
    block_id: id,
    label: plain(label),
    element: { type: 'static_select', action_id: id, options, initial_option },
  };
}

const form = (title: string, callback_id: string, about: object, blocks: KnownBlock[]): Modal => ({
  type: 'modal',
  callback_id,
  private_metadata: JSON.stringify(about),
  title: plain(title),
  submit: plain('Save'),
  close: plain('Cancel'),
  blocks,
});

function naming(service?: HealthSubject): KnownBlock[] {
  const icons = Object.entries(ICONS).map(([icon, { mark, label }]): [string, string] => [icon, `${mark} ${label}`]);
  return [
    typing('name', 'Name', { max: nameChars, initial: service?.name }),
    choosing('icon', 'Icon', icons, service?.icon),
  ];
}

function environmentInputs({ name, address }: Partial<HealthPart>): KnownBlock[] {
  const test = { value: 'yes', text: plain('Save it only if it is up') };
  const secretHint =
    address && address.auth !== 'none'
      ? 'Saved. Leave this empty to keep it, unless you change the host or the kind of authentication.'
      : 'It shows as you type, and never again.';
  return [
    typing('environment', 'Environment', { max: nameChars, initial: name, hint: 'Such as prod, preprod or int.' }),
    typing('url', 'Health URL', {
      max: urlChars,
      initial: address?.url,
      hint: 'Such as https://api.example.org/health',
    }),
    choosing('auth', 'Authentication', Object.entries(AUTH_LABELS), address?.auth),
    typing('header', 'Header name', {
      max: 100,
      optional: true,
      initial: address?.header,
      hint: 'For a header, such as X-Api-Key.',
    }),
    typing('secret', 'Token or header value', { max: secretChars, optional: true, hint: secretHint }),
    {
      type: 'input',
      block_id: 'test',
      optional: true,
      label: plain('Test first'),
      element: { type: 'checkboxes', action_id: 'test', options: [test], initial_options: [test] },
    },
  ];
}

/** The ids come with the form, so that one sent twice makes one thing. */
export const newServiceForm = (serviceId: string, environmentId: string): Modal =>
  form('Add service', HEALTH_ACTIONS.save, { serviceId, environmentId, isNew: true }, [
    ...naming(),
    ...environmentInputs({ name: 'prod' }),
  ]);

export function environmentForm(service: HealthSubject, environmentId: string): Modal {
  const saved = service.parts.find(({ id }) => id === environmentId);
  const about = { serviceId: service.id, environmentId, isNew: !saved };
  return form(saved ? 'Edit environment' : 'Add environment', HEALTH_ACTIONS.save, about, [
    section(`*${shownName(service.name)}*`),
    ...environmentInputs(saved ?? {}),
  ]);
}

export const renameForm = (service: HealthSubject): Modal =>
  form('Rename service', HEALTH_ACTIONS.rename, { serviceId: service.id }, naming(service));

function questionAbout({ name }: HealthSubject, part: HealthPart, { at, state, detail }: HealthReading): string {
  const where = part.address
    ? `${name} in ${part.name}, at ${withoutQuery(part.address.url)}`
    : `${name} (${part.name})`;
  return [
    `Please look into ${where}`,
    `Its health check at ${at.slice(0, 16).replace('T', ' ')} UTC said: ${STATES[state].label}. ${detail}.`,
    'Find out why and tell me what you would do about it. Change nothing yet.',
  ].join('\n');
}

export function askForm(
  askId: string,
  bots: { id: string; name: string }[],
  ...about: Parameters<typeof questionAbout>
): Modal {
  const choices = bots.map(({ id, name }): [string, string] => [id, name]);
  const question = { max: LIMITS.section, multiline: true, initial: questionAbout(...about) };
  const blocks = [choosing('bot', 'Bot', choices), typing('question', 'Message', question)];
  return { ...form('Ask my bot', HEALTH_ACTIONS.ask, { askId }, blocks), submit: plain('Send') };
}

/** The message that the bot answers under. */
export const askedCard = (question: string): Text => ({
  text: `You asked, from Health: ${escaped(oneLine(question), 200)}`,
  blocks: [section('*You asked, from Health*'), ...plainSections(question)],
});

export const askedModal = (botName: string): Modal => ({
  type: 'modal',
  title: plain('Sent'),
  close: plain('Done'),
  blocks: [section(`${shownName(botName)} will answer in the Messages tab.`)],
});
